# The validation games of the 2014 competition.
games:
  - gridphysics/camelRace
  - gridphysics/digdug
  - gridphysics/firestorms
  - gridphysics/infection
  - gridphysics/firecaster
  - gridphysics/overload
  - gridphysics/pacman
  - gridphysics/seaquest
  - gridphysics/whackamole
  - gridphysics/eggomania
