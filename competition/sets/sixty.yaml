# The sixty-game benchmark of Soemers et al., CIG 2016.
sets: [sixty-1, sixty-2, sixty-3, sixty-4, sixty-5, sixty-6]
