/// The jobs `split`, `score` and `effect`. Each uses up the table that it is given.
#include "epitome/jobs/effect_job.hpp"
#include "epitome/jobs/score_job.hpp"
#include "epitome/jobs/split_job.hpp"
#include "io/record_file.hpp"
#include "support.hpp"

namespace epitome::python {
namespace {

using namespace pybind11::literals;

std::vector<std::int32_t> codes_from(py::dict const& given, char const* key) {
    if (!has(given, key)) {
        return {};
    }
    auto const codes = given[key].cast<Array<std::int32_t>>();
    return {codes.data(), codes.data() + codes.size()};
}

py::list columns_of(EncodedTable const& table) {
    py::list columns;
    for (auto const& column : table.columns) {
        columns.append(
            py::dict("name"_a = text_of(column.name), "reading"_a = description_of(column),
                     "is_date"_a = column.kind == Column::Kind::date, "weight"_a = column.weight));
    }
    return columns;
}

py::list features_of(EncodedTable const& table) {
    py::list features;
    for (auto const& feature : table.features) {
        features.append(py::dict("column"_a = feature.column,
                                 "is_value"_a = feature.kind == Feature::Kind::value,
                                 "is_missing"_a = feature.kind == Feature::Kind::is_missing,
                                 "level"_a = text_of(feature.level), "mean"_a = feature.mean,
                                 "deviation"_a = feature.deviation));
    }
    return features;
}

/// A request to split, with the arrays that it refers to.
struct Design {
    Design(SplitRequest& request, NamedTable& table, py::dict const& given)
        : groups(codes_from(given, "groups")),
          strata(codes_from(given, "strata")),
          fixed(codes_from(given, "fixed")) {
        CellOptions cells;  // The table has used them already, but a record holds them too.
        request.table = std::move(table);
        set_options(given,
                    logged(options_of(request) + options_of(request.selection) + options_of(cells),
                           values));
        take(given, "part_names", request.part_names);
        request.options.groups = groups;
        request.options.strata = strata;
        request.options.fixed = fixed;
        request.options.execution = interruptible(given);
    }

    std::vector<std::int32_t> groups;
    std::vector<std::int32_t> strata;
    Labels fixed;
    OptionValues values;
};

py::dict split_table(NamedTable& table, py::dict const& given) {
    SplitRequest request;
    Design const design(request, table, given);
    auto const seed = request.options.seed;
    auto const names = request.part_names;
    auto const report = without_gil([&] { return run_split(std::move(request)); });
    if (has(given, "record")) {
        io::write_file(given["record"].cast<std::string>(),
                       io::record_text(record_of(report, seed, names, design.values)));
    }
    return py::dict("labels"_a = array_of<Part>(report.labels), "sizes"_a = report.sizes,
                    "mean_gap"_a = report.mean_gap, "crossing_copies"_a = report.crossing_copies,
                    "columns"_a = columns_of(report.table.encoded), "method"_a = report.method,
                    "seed"_a = seed, "names"_a = names, "warnings"_a = report.warnings);
}

py::dict effect_in_table(NamedTable& table, Array<Part> const& labels, py::dict const& given) {
    EffectRequest request{.labels = span_of(labels)};
    Design const design(request.design, table, given);
    set_options(given, options_of(request));
    take(given, "label_names", request.label_names);
    if (has(given, "record")) {
        request.record = io::read_record(given["record"].cast<std::string>());
        restore(*request.record, options_of(request.design) + options_of(request.design.selection),
                design.values);
    }
    auto const report = without_gil([&] { return run_effect(std::move(request)); });
    py::list arms;
    for (auto const& arm : report.effect.arms) {
        arms.append(
            py::dict("outcomes"_a = arm.rows, "missing"_a = arm.missing, "mean"_a = arm.mean));
    }
    py::list contrasts;
    for (auto const& each : report.effect.contrasts) {
        contrasts.append(py::dict("estimate"_a = each.estimate, "p_value"_a = each.p_value,
                                  "low"_a = each.low, "high"_a = each.high));
    }
    return py::dict("names"_a = report.arm_names, "arms"_a = arms, "contrasts"_a = contrasts,
                    "warnings"_a = report.warnings);
}

py::dict score_table(NamedTable& table, Array<Part> const& labels, py::dict const& given) {
    auto const groups = codes_from(given, "groups");
    auto const strata = codes_from(given, "strata");
    ScoreRequest request{
        .table = std::move(table), .labels = span_of(labels), .groups = groups, .strata = strata};
    set_options(given, options_of(request.options) + options_of(request.selection));
    request.options.execution = interruptible(given);
    auto report = without_gil([&] { return run_score(std::move(request)); });
    py::list measurements;
    for (auto const& each : report.score.measurements) {
        measurements.append(py::dict(
            "name"_a = each.name, "value"_a = each.value, "standard_error"_a = each.standard_error,
            "sample"_a = each.sample, "by_part"_a = each.by_part, "random"_a = each.random));
    }
    return py::dict("measurements"_a = measurements, "crossing_groups"_a = report.crossing_groups,
                    "stratum_error"_a = report.stratum_error,
                    "table"_a = std::move(report.table.encoded), "warnings"_a = report.warnings);
}

}  // namespace

void bind_split(py::module_& module) {
    py::class_<EncodedTable>(module, "EncodedTable")
        .def("points",
             [](EncodedTable const& table) {
                 auto const& points = table.points;
                 return Array<float>({points.rows(), points.columns()}, points.values().data());
             })
        .def("columns", &columns_of)
        .def("features", &features_of);
    module.def("split", &split_table);
    module.def("effect", &effect_in_table);
    module.def("recorded_options",
               [](std::string const& path) { return io::read_record(path).options; });
    module.def("score", &score_table);
    module.def("measure_description", &measure_description);
}

}  // namespace epitome::python
