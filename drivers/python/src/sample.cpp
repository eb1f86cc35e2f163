/// The jobs `sample` and `estimate`. Each uses up the tables that it is given.
#include "epitome/jobs/estimate_job.hpp"
#include "support.hpp"

namespace epitome::python {
namespace {

using namespace pybind11::literals;

py::list texts_of(std::span<std::string const> names) {
    py::list texts;
    for (auto const& name : names) {
        texts.append(text_of(name));
    }
    return texts;
}

py::dict sample_of_table(NamedTable& table, py::dict const& given) {
    SampleRequest request{.table = std::move(table), .execution = interruptible(given)};
    set_options(given, options_of(request) + frame_options(request.selection));
    auto const report = without_gil([&] { return run_sample(request); });
    auto const& sample = report.sample;
    return py::dict("rows"_a = array_of<py::ssize_t>(sample.rows),
                    "probabilities"_a = array_of<double>(sample.probabilities),
                    "columns"_a = texts_of(sample.columns), "seed"_a = request.seed,
                    "warnings"_a = report.warnings);
}

py::list list_of(Estimates const& estimates) {
    py::list by_value;
    for (auto const& [mean, low, high, total, total_low, total_high, answers] :
         estimates.by_value) {
        by_value.append(py::dict("mean"_a = mean, "low"_a = low, "high"_a = high, "total"_a = total,
                                 "total_low"_a = total_low, "total_high"_a = total_high,
                                 "answers"_a = answers));
    }
    return by_value;
}

py::dict estimate_in_table(NamedTable& frame, NamedTable& outcomes, py::dict const& given) {
    EstimateRequest request{.frame = std::move(frame),
                            .outcome_table = std::move(outcomes),
                            .execution = interruptible(given)};
    auto& sample = request.sample;
    set_options(given, options_of(request) + options_of(sample.selection));
    take(given, "proportional_to", sample.proportional_to);
    take(given, "drawn", sample.rows);
    take(given, "probabilities", sample.probabilities);
    take(given, "frame_rows", sample.frame_rows);
    take(given, "used", sample.columns);
    auto const report = without_gil([&] { return run_estimate(request); });
    py::dict subgroups;
    for (auto const& subgroup : report.subgroups) {
        subgroups[text_of(subgroup.name)] = list_of(subgroup);
    }
    return py::dict("values"_a = texts_of(report.values), "whole"_a = list_of(report.whole),
                    "subgroups"_a = subgroups, "warnings"_a = report.warnings);
}

}  // namespace

void bind_sample(py::module_& module) {
    module.def("sample", &sample_of_table);
    module.def("estimate", &estimate_in_table);
}

}  // namespace epitome::python
