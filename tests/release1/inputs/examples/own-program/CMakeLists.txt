cmake_minimum_required(VERSION 3.25)
project(my_epitome CXX)

find_package(epitome REQUIRED COMPONENTS experiments)
add_executable(my_epitome main.cpp)
target_link_libraries(my_epitome PRIVATE epitome::experiments)
