find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)

# The build tree holds a whole package, so that tests and epitome-report need no installation.
set(package "${PROJECT_BINARY_DIR}/python/epitome")
pybind11_add_module(epitome_python NO_EXTRAS)
epitome_setup_target(epitome_python src)
epitome_optimise_lightly(epitome_python)
target_link_libraries(epitome_python PRIVATE epitome_io)
set_target_properties(epitome_python PROPERTIES
    OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY "${package}" INSTALL_RPATH_USE_LINK_PATH ON)

file(MAKE_DIRECTORY "${package}")
file(GLOB entries CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/epitome" epitome/*)
list(REMOVE_ITEM entries __pycache__)
foreach(entry IN LISTS entries)
    file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/epitome/${entry}" "${package}/${entry}" SYMBOLIC)
endforeach()

if(SKBUILD)
    # The wheel takes the sources and the script from pyproject.toml.
    install(TARGETS epitome_python DESTINATION epitome)
    return()
endif()

if(Python_SITEARCH MATCHES "dist-packages$")
    set(site_packages lib/python3/dist-packages)
else()
    set(site_packages lib/python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR}/site-packages)
endif()

function(epitome_write_launcher destination package_from_bin)
    configure_file(epitome-report.in "${destination}" @ONLY FILE_PERMISSIONS
                   OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
endfunction()
epitome_write_launcher("${PROJECT_BINARY_DIR}/bin/epitome-report" ../python)
epitome_write_launcher("${CMAKE_CURRENT_BINARY_DIR}/epitome-report" ../${site_packages})

install(TARGETS epitome_python DESTINATION ${site_packages}/epitome)
install(DIRECTORY epitome DESTINATION ${site_packages} PATTERN __pycache__ EXCLUDE)
install(PROGRAMS "${CMAKE_CURRENT_BINARY_DIR}/epitome-report" DESTINATION bin)
