games: [hailstorm, honeybear, mower, sheepdog, thinice, regatta, prospector, tollgate, flipflop, curling]
