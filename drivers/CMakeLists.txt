# Each layer is a target with its own include folder, so a wrong include fails to build.
find_package(fmt REQUIRED)
find_package(BZip2 REQUIRED)
find_package(LibLZMA REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)
find_package(ZLIB REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(LibXml2 REQUIRED)
find_package(yaml-cpp REQUIRED)

# yaml-cpp's target has a namespace from version 0.8 on.
set(yaml yaml-cpp)
if(TARGET yaml-cpp::yaml-cpp)
    set(yaml yaml-cpp::yaml-cpp)
endif()

function(epitome_add_layer name)
    add_library(epitome_${name} STATIC)
    epitome_setup_target(epitome_${name} ${name}/src)
    target_include_directories(epitome_${name} PUBLIC ${name}/include PRIVATE ${name}/src)
    target_link_libraries(epitome_${name} PUBLIC epitome::epitome epitome_internals fmt::fmt ${ARGN})
endfunction()

epitome_add_layer(io PRIVATE nlohmann_json::nlohmann_json LibXml2::LibXml2 ${yaml}
                  BZip2::BZip2 LibLZMA::LibLZMA ZLIB::ZLIB ${ZSTD_LIBRARY})

# Debian has no Arrow. A wheel goes without it too, since its users' pyarrow brings another copy.
if(NOT SKBUILD)
    find_package(Parquet CONFIG QUIET)
endif()
if(Parquet_FOUND AND Parquet_VERSION VERSION_GREATER_EQUAL 19)
    target_sources(epitome_io PRIVATE io/with_arrow/arrow_columns.cpp io/with_arrow/parquet.cpp)
    target_link_libraries(epitome_io PRIVATE Parquet::parquet_shared)
else()
    target_sources(epitome_io PRIVATE io/without_arrow/parquet.cpp)
endif()

if(EPITOME_BUILD_PYTHON)
    add_subdirectory(python)
endif()
if(NOT EPITOME_BUILD_PROGRAM)
    return()
endif()

find_package(Threads REQUIRED)
find_package(HDF5 REQUIRED COMPONENTS C)
# H5Pset_file_locking came with these two releases.
if(HDF5_VERSION AND (HDF5_VERSION VERSION_LESS 1.10.7 OR HDF5_VERSION VERSION_EQUAL 1.12.0))
    message(FATAL_ERROR "epitome needs HDF5 1.10.7 or later, but not 1.12.0; found ${HDF5_VERSION}")
endif()
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)
find_package(Boost REQUIRED CONFIG COMPONENTS mpi serialization)
find_package(CLI11 REQUIRED)

epitome_add_layer(hdf5 epitome_io PRIVATE HDF5::HDF5 ZLIB::ZLIB)
epitome_add_layer(config epitome_io PRIVATE ${yaml})
epitome_add_layer(parallel Boost::serialization PRIVATE Boost::mpi MPI::MPI_CXX Threads::Threads)
epitome_add_layer(experiments epitome_config epitome_hdf5 epitome_parallel PRIVATE ZLIB::ZLIB)

# The folder of Open MPI's settings; see parallel/src/open_mpi.hpp. It is empty for another MPI.
cmake_path(REPLACE_FILENAME MPIEXEC_EXECUTABLE ompi_info OUTPUT_VARIABLE ompi_info)
execute_process(COMMAND "${ompi_info}" --parsable --path sysconfdir OUTPUT_VARIABLE mpi_settings ERROR_QUIET)
string(REGEX REPLACE "^path:sysconfdir:|\n" "" mpi_settings "${mpi_settings}")
target_compile_definitions(epitome_parallel PRIVATE EPITOME_OPEN_MPI_SETTINGS="${mpi_settings}")

target_include_directories(epitome_experiments PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")

# The program holds the script that serves users' Python functions.
set(python_of_build /usr/bin/python3)
if(EPITOME_BUILD_PYTHON)
    get_directory_property(python_of_build DIRECTORY python DEFINITION Python_EXECUTABLE)
endif()
file(READ experiments/src/outside/python_child.py python_child_script)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS experiments/src/outside/python_child.py)
configure_file(experiments/src/outside/python_child.hpp.in generated/python_child.hpp @ONLY)

# All of the program but its main function. Users link it as epitome::experiments.
add_library(epitome_cli STATIC)
add_library(epitome::experiments ALIAS epitome_cli)
epitome_setup_target(epitome_cli cli)
epitome_optimise_lightly(epitome_cli)
target_include_directories(epitome_cli PUBLIC cli/include)
target_link_libraries(epitome_cli PUBLIC epitome::epitome
                      PRIVATE epitome_experiments CLI11::CLI11 nlohmann_json::nlohmann_json)

add_executable(epitome_program)
epitome_setup_target(epitome_program program)
set_target_properties(epitome_program PROPERTIES OUTPUT_NAME epitome)
target_include_directories(epitome_program PRIVATE cli)
target_link_libraries(epitome_program PRIVATE epitome_cli)

if(PROJECT_IS_TOP_LEVEL AND NOT SKBUILD)
    include(../cmake/InstallExperiments.cmake)
endif()
