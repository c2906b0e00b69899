"""Ranked competitions between controllers that need not be trusted.

`config` and `event` turn a file into jobs. A `referee` plays each job against `entrant` processes, in a local
pool or on a `cluster`. The `store` keeps the results, from which `standings`, `tables` and `report` derive.

Entrants' processes import this package too, so it imports nothing itself.
"""
