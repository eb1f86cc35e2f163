# Installs epitome::experiments. drivers/ includes this, as only there are its libraries known.
#
# The installed target names the very files that it was built with, and searches for no package. So
# its users get the same MPI and HDF5, and those who want only epitome::epitome need have neither.

# Adds all that `item` links to the lists `archives` (our targets) and `libraries` (files and flags).
function(epitome_collect_libraries item)
    if(item MATCHES "^epitome(::epitome|_internals)?$" OR item MATCHES "\\$<" OR item IN_LIST archives)
        return()
    endif()
    set(linked "")
    if(NOT TARGET "${item}")
        list(APPEND libraries "${item}")
    elseif(item MATCHES "^epitome_")
        list(APPEND archives ${item})
        get_property(linked TARGET ${item} PROPERTY LINK_LIBRARIES)
    else()
        get_target_property(type ${item} TYPE)
        if(NOT type STREQUAL "INTERFACE_LIBRARY")
            list(APPEND libraries "$<TARGET_LINKER_FILE:${item}>")
        endif()
        get_property(linked TARGET ${item} PROPERTY INTERFACE_LINK_LIBRARIES)
    endif()
    foreach(next IN LISTS linked)
        epitome_collect_libraries("${next}")
    endforeach()
    return(PROPAGATE archives libraries)
endfunction()

set(archives "")
set(libraries "")
epitome_collect_libraries(epitome_cli)
list(REMOVE_DUPLICATES libraries)
install(TARGETS ${archives} DESTINATION "${CMAKE_INSTALL_LIBDIR}/epitome")
install(DIRECTORY cli/include/ TYPE INCLUDE)

list(TRANSFORM archives REPLACE "(.+)" "\${CMAKE_CURRENT_LIST_DIR}/../../epitome/lib\\1.a")
file(GENERATE OUTPUT epitomeExperiments.cmake CONTENT "\
if(NOT TARGET epitome::experiments)
    add_library(epitome::experiments INTERFACE IMPORTED)
    set_target_properties(epitome::experiments PROPERTIES INTERFACE_LINK_LIBRARIES
        \"-Wl,--start-group;${archives};-Wl,--end-group;epitome::epitome;${libraries}\")
endif()
")
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/epitomeExperiments.cmake"
        DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/epitome")
