games: [sumo, turfwar, snowfight, tandem]
