# A project of its own, which takes epitome from an installation or, given EPITOME_URL, from git.
cmake_minimum_required(VERSION 3.25)
project(epitome_examples CXX)

if(DEFINED EPITOME_URL)
    include(FetchContent)
    FetchContent_Declare(epitome GIT_REPOSITORY "${EPITOME_URL}" GIT_TAG main)
    FetchContent_MakeAvailable(epitome)
else()
    find_package(epitome 1.0 REQUIRED)
endif()

file(GLOB sources *.cpp)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE epitome::epitome)
endforeach()
