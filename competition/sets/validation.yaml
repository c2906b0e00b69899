games: [ricochet, clockwork, scarab, matador, pearldiver, hearth, tortoise, aqueduct, masquerade, midas]
