# Everything that builds and tests epitome, without root. See docs/guides/installation.md.
name: epitome
channels:
  - conda-forge
  - nodefaults
dependencies:
  - binutils
  - c-compiler
  - cxx-compiler
  - cmake >=3.25
  - ninja
  - git
  # The library
  - coin-or-clp
  - fast_float
  - fmt
  - lemon
  - libhwy
  - libutf8proc
  - nanoflann
  # The program
  - bzip2
  - cli11
  - hdf5
  - libboost-devel
  - libboost-mpi
  - liblzma-devel
  - libparquet
  - nlohmann_json
  - openmpi
  - libxml2-devel
  - yaml-cpp
  - zlib
  - zstd
  # The Python package
  - python >=3.11
  - auditwheel
  - h5py
  - matplotlib-base
  - numpy
  - pandas
  - patchelf
  - pip
  - pybind11 >=2.12 # the first that works with NumPy 2
  - scikit-build-core
  - scikit-learn
  - scipy
  # The tests
  - catch2
  - polars
  - pyarrow
  - pytables
  - pytest
  - pyyaml
