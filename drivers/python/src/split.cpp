/// `split` and `score`, on an encoded table.
#include "epitome/split/split.hpp"

#include "epitome/split/detail/advice.hpp"
#include "epitome/split/detail/balance.hpp"
#include "epitome/split/encoding.hpp"
#include "epitome/split/score.hpp"
#include "support.hpp"

namespace epitome::python {
namespace {

using namespace pybind11::literals;

std::vector<std::int32_t> codes_from(py::dict const& options, char const* key,
                                     std::vector<std::int32_t> const& otherwise = {}) {
    if (!has(options, key)) {
        return otherwise;
    }
    auto const codes = options[key].cast<Array<std::int32_t>>();
    return {codes.data(), codes.data() + codes.size()};
}

py::dict split_table(EncodedTable const& table, py::dict const& given) {
    auto const groups = codes_from(given, "groups", table.groups);
    auto const strata = codes_from(given, "strata", table.strata);
    auto const fixed = codes_from(given, "fixed");
    SplitOptions options{
        .groups = groups, .strata = strata, .fixed = fixed, .execution = interruptible(given)};
    options.shares.clear();
    take(given, "parts", options.shares);
    auto const odd_total = detail::shares_warning(options.shares, table.points.rows());
    if (!fixed.empty()) {
        options.shares = detail::shares_for_extension(fixed, options.shares);
    }
    take(given, "method", options.method);
    take(given, "seed", options.seed);
    take(given, "effort", options.effort);
    take(given, "keep_duplicates_together", options.keep_duplicates_together);
    auto result = without_gil([&] { return split(table.points, options); });
    if (!odd_total.empty()) {
        result.warnings.push_back(odd_total);
    }
    auto const copies = without_gil(
        [&] { return count_crossing_copies(table.points, result.labels, options.execution); });
    if (copies > 0) {
        result.warnings.push_back(detail::copies_warning(copies, result.labels.size()));
    }
    return py::dict("labels"_a = array_of<Part>(result.labels), "sizes"_a = result.sizes,
                    "crossing_copies"_a = copies, "warnings"_a = texts_of(result.warnings));
}

py::list score_table(EncodedTable const& table, Array<Part> const& labels, py::dict const& given) {
    ScoreOptions options{.measures = measure_names(), .execution = interruptible(given)};
    take(given, "measures", options.measures);
    take(given, "exact", options.exact);
    take(given, "random_baseline", options.random_baseline);
    take(given, "seed", options.seed);
    auto const view = span_of(labels);
    auto const result = without_gil([&] { return score(table.points, view, options); });
    py::list measurements;
    for (auto const& each : result.measurements) {
        measurements.append(py::dict(
            "name"_a = each.name, "value"_a = each.value, "standard_error"_a = each.standard_error,
            "sample"_a = each.sample, "by_part"_a = each.by_part, "random"_a = each.random));
    }
    return measurements;
}

/// How well `labels`, which `score` has accepted, keep the groups and the strata, if there are any.
py::dict check_constraints(EncodedTable const& table, Array<Part> const& labels,
                           py::dict const& given) {
    auto const view = span_of(labels);
    py::dict figures;
    if (auto const groups = codes_from(given, "groups", table.groups); !groups.empty()) {
        figures["crossing_groups"] = detail::count_crossing_groups(groups, view);
    }
    if (auto const strata = codes_from(given, "strata", table.strata); !strata.empty()) {
        auto const sizes = given["sizes"].cast<std::vector<std::size_t>>();
        figures["stratum_error"] = detail::largest_stratum_error(strata, view, sizes);
    }
    return figures;
}

}  // namespace

void bind_split(py::module_& module) {
    module.def("split", &split_table);
    module.def("score", &score_table);
    module.def("check_constraints", &check_constraints);
    module.def("measure_description", &measure_description);
}

}  // namespace epitome::python
