cmake_minimum_required(VERSION 3.25)
project(epitome VERSION 2.0.0 LANGUAGES C CXX
        DESCRIPTION "Medians of correspondences and homogeneous splits of tables")

option(EPITOME_BUILD_PROGRAM "Build the epitome program (needs MPI and HDF5)" ${PROJECT_IS_TOP_LEVEL})
option(EPITOME_BUILD_PYTHON "Build the Python package and epitome-report" OFF)
option(EPITOME_BUILD_TESTS "Build the tests" OFF)
option(EPITOME_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(EPITOME_UNITY_BUILD "Compile each folder as one unit: quicker at first, slower after an edit" ON)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

if(EPITOME_BUILD_TESTS AND NOT (EPITOME_BUILD_PROGRAM AND EPITOME_BUILD_PYTHON))
    message(FATAL_ERROR "The tests need EPITOME_BUILD_PROGRAM and EPITOME_BUILD_PYTHON")
endif()

# A conda environment's compiler must get that environment's libraries, and not the system's.
if(DEFINED ENV{CONDA_PREFIX})
    set(conda "$ENV{CONDA_PREFIX}")
    cmake_path(IS_PREFIX conda "${CMAKE_CXX_COMPILER}" compiler_is_from_conda)
    if(compiler_is_from_conda)
        list(APPEND CMAKE_PREFIX_PATH "${conda}")
    endif()
endif()

include(GNUInstallDirs)
include(cmake/Targets.cmake)

add_subdirectory(lib)
if(EPITOME_BUILD_PROGRAM OR EPITOME_BUILD_PYTHON)
    add_subdirectory(drivers)
endif()
if(PROJECT_IS_TOP_LEVEL AND NOT SKBUILD)
    include(cmake/Install.cmake)
endif()
if(EPITOME_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
if(EPITOME_BUILD_BENCHMARKS)
    add_subdirectory(tests/bench)
endif()
