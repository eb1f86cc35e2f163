#include "epitome/core/version.hpp"
#include "io/files.hpp"
#include "support.hpp"

PYBIND11_MODULE(_native, module) {
    using namespace epitome::python;
#if PYBIND11_VERSION_HEX < 0x020C0000
    // An older pybind11 misreads the element size of NumPy 2's arrays, and results would be wrong.
    auto const numpy = py::module_::import("numpy").attr("__version__").cast<std::string>();
    if (!numpy.starts_with("1.")) {
        throw py::import_error("this build of epitome works only with NumPy 1, but NumPy " + numpy +
                               " is installed. Build it with pybind11 2.12 or later, as `pip "
                               "install .` does, or install 'numpy<2'");
    }
#endif
    module.attr("version") = epitome::version();
    // Messages quote users' bytes, which may be cut inside a letter or be in another encoding.
    py::register_local_exception_translator([](std::exception_ptr failure) {
        try {
            std::rethrow_exception(std::move(failure));
        } catch (epitome::InputError const& error) {
            auto const refusal =
                py::handle(PyExc_ValueError)(text_of(error.message().worded(as_keyword)));
            refusal.attr("with_flags") = text_of(error.what());  // For epitome-report.
            PyErr_SetObject(PyExc_ValueError, refusal.ptr());
        } catch (epitome::EnvironmentError const& error) {
            PyErr_SetObject(PyExc_OSError, text_of(error.what()).ptr());
        }
    });
    module.def("write_file", [](std::string const& path, std::string_view bytes) {
        epitome::io::write_file(path, bytes);
    });
    bind_options(module);
    bind_median(module);
    bind_match(module);
    bind_consensus(module);
    bind_pair_frames(module);
    bind_tables(module);
    bind_split(module);
    bind_sample(module);
    bind_instances(module);
}
