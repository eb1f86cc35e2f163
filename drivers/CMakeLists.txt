# Each layer is a target with its own include folder, so a wrong include fails to build.
find_package(fmt REQUIRED)
find_package(pugixml REQUIRED)
find_package(yaml-cpp REQUIRED)

# yaml-cpp's target has a namespace from version 0.8 on.
set(yaml $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)

function(epitome_add_layer name)
    add_library(epitome_${name} STATIC)
    epitome_setup_target(epitome_${name} ${name}/src)
    target_include_directories(epitome_${name} PUBLIC ${name}/include)
    target_link_libraries(epitome_${name} PUBLIC epitome::epitome fmt::fmt ${ARGN})
endfunction()

epitome_add_layer(io PRIVATE pugixml::pugixml ${yaml})

if(EPITOME_BUILD_PYTHON)
    add_subdirectory(python)
endif()
if(NOT EPITOME_BUILD_PROGRAM)
    return()
endif()

find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_package(HDF5 REQUIRED COMPONENTS C)
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)
find_package(Boost REQUIRED CONFIG COMPONENTS mpi serialization)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

epitome_add_layer(hdf5 epitome_io PRIVATE HDF5::HDF5 ZLIB::ZLIB)
epitome_add_layer(config epitome_io PRIVATE ${yaml})
epitome_add_layer(parallel Boost::serialization PRIVATE Boost::mpi MPI::MPI_CXX Threads::Threads)
epitome_add_layer(experiments epitome_config epitome_hdf5 epitome_parallel PRIVATE ZLIB::ZLIB)

target_include_directories(epitome_experiments PRIVATE experiments/src)

add_executable(epitome_program)
epitome_setup_target(epitome_program cli)
epitome_optimise_lightly(epitome_program)
set_target_properties(epitome_program PROPERTIES OUTPUT_NAME epitome)
target_link_libraries(epitome_program PRIVATE epitome_experiments CLI11::CLI11
                                              nlohmann_json::nlohmann_json)
