games: [boomerang, vault, shunter, ducklings, windfall, starfall, avalanche, sapper, barter, foodchain]
