# Every election in the folder preflib/. The exact method is left out where one is too large for it.
workload: median
distance: kendall
timeout: 60
skip_unfit: true
instances:
  files: preflib/*.soc
methods: [minimisation, evolutionary, set-median]
