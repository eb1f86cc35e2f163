workload: synthetic
repeats: 8
instances: {cost: 0}
methods: [{name: spin, failures: 0.5}]
