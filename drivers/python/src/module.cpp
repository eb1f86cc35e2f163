#include "epitome/core/version.hpp"
#include "io/files.hpp"
#include "support.hpp"

PYBIND11_MODULE(_native, module) {
    using namespace epitome::python;
    module.attr("version") = epitome::version();
    // Messages quote users' bytes, which may be cut inside a letter or be in another encoding.
    py::register_local_exception_translator([](std::exception_ptr failure) {
        try {
            std::rethrow_exception(std::move(failure));
        } catch (epitome::InputError const& error) {
            PyErr_SetObject(PyExc_ValueError, text_of(error.what()).ptr());
        } catch (epitome::EnvironmentError const& error) {
            PyErr_SetObject(PyExc_OSError, text_of(error.what()).ptr());
        }
    });
    module.def("write_file", [](std::string const& path, std::string_view bytes) {
        epitome::io::write_file(path, bytes);
    });
    bind_median(module);
    bind_tables(module);
    bind_split(module);
}
