/// What the bindings share.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "core/stopwatch.hpp"
#include "epitome/core/error.hpp"
#include "epitome/core/execution.hpp"
#include "epitome/core/matrix.hpp"
#include "epitome/jobs/options.hpp"

namespace epitome::python {

namespace py = pybind11;

template <class T>
using Array = py::array_t<T, py::array::c_style | py::array::forcecast>;

void bind_options(py::module_& module);
void bind_median(py::module_& module);
void bind_match(py::module_& module);
void bind_consensus(py::module_& module);
void bind_pair_frames(py::module_& module);
void bind_instances(py::module_& module);
void bind_tables(py::module_& module);
void bind_sample(py::module_& module);
void bind_split(py::module_& module);

[[nodiscard]] inline bool has(py::dict const& options, char const* key) {
    return options.contains(key) && !options[key].is_none();
}

/// Sets `field` from `options[key]`, unless that is absent or None.
template <class T>
void take(py::dict const& options, char const* key, T& field) {
    if (!has(options, key)) {
        return;
    }
    try {
        field = options[key].cast<T>();
    } catch (py::cast_error const&) {
        throw InputError(std::string(key) + " cannot be " +
                         std::string(py::repr(options[key])).substr(0, 100));
    }
}

/// Sets each of `options` whose keyword is in `given` and is not None. The Python layer has refused
/// unknown keywords, so any others are for another list.
void set_options(py::dict const& given, Options const& options);

/// Such as `decimal="comma"`.
[[nodiscard]] std::string as_keyword(OptionMention const& option);

/// The threads in `options`, with progress reports that let Python act on Ctrl-C.
[[nodiscard]] inline Execution interruptible(py::dict const& options) {
    Execution execution;
    take(options, "threads", execution.threads);
    execution.on_progress = [since_check = Stopwatch()](double) mutable {
        constexpr double seconds_between_checks = 0.05;
        if (since_check.seconds() >= seconds_between_checks) {
            py::gil_scoped_acquire const gil;
            if (PyErr_CheckSignals() != 0) {
                throw py::error_already_set();
            }
            since_check = {};
        }
    };
    return execution;
}

/// `work` must not touch a Python object.
template <class Work>
auto without_gil(Work&& work) {
    py::gil_scoped_release const released;
    return std::forward<Work>(work)();
}

template <class T>
[[nodiscard]] std::span<T const> span_of(Array<T> const& array) {
    return {array.data(), static_cast<std::size_t>(array.size())};
}

/// `array` must have two dimensions.
template <class T>
[[nodiscard]] Matrix<T> matrix_of(Array<T> const& array) {
    return {{array.data(), array.data() + array.size()},
            static_cast<std::size_t>(array.shape(0)),
            static_cast<std::size_t>(array.shape(1))};
}

template <class T, class Range>
[[nodiscard]] Array<T> array_of(Range const& values) {
    Array<T> array(static_cast<py::ssize_t>(values.size()));
    std::copy(values.begin(), values.end(), array.mutable_data());
    return array;
}

/// Names from files need not be valid UTF-8.
[[nodiscard]] inline py::object text_of(std::string const& bytes) {
    return py::bytes(bytes).attr("decode")("utf-8", "replace");
}

}  // namespace epitome::python
