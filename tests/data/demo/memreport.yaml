# The invented site behind week.psv.gz. Its jobs ended from 2 to 8 November 2026.
files: week.psv.gz

limits:
  default_mem_per_core: 2G
partitions:
  compute: {node_cores: 64, node_memory: 256G}
  bigmem: {node_cores: 64, node_memory: 1T}
  gpu: {node_cores: 32, node_memory: 256G, node_gpus: 4}

mail:
  from: hpc-support@example.org
  domain: example.org
