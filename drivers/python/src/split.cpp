/// The jobs `split`, `score` and `effect`. Each uses up the table that it is given.
#include <fmt/format.h>

#include "epitome/jobs/allocation.hpp"
#include "epitome/jobs/effect_job.hpp"
#include "epitome/jobs/score_job.hpp"
#include "epitome/jobs/split_job.hpp"
#include "epitome/jobs/standard_error.hpp"
#include "io/record_file.hpp"
#include "io/turn.hpp"
#include "score/score_summary.hpp"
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
          apart(codes_from(given, "apart_codes")),
          fixed(codes_from(given, "fixed")) {
        request.table = std::move(table);
        take(given, "is_allocation", request.options.is_allocation);
        auto const own =
            request.options.is_allocation ? allocation_options(request) : options_of(request);
        set_options(given, logged(own + options_of(request.selection) + options_of(cells), values));
        take(given, "capacity_names", request.capacity_names);
        take(given, "part_names", request.part_names);
        request.options.groups = groups;
        request.options.strata = strata;
        request.options.apart = apart;
        request.options.fixed = fixed;
        if (has(given, "keys")) {
            auto const listed = given["keys"].cast<Array<std::uint64_t>>();
            request.options.keys = keys = {listed.data(), listed.data() + listed.size()};
        }
        if (has(given, "order_values")) {
            auto const listed = given["order_values"].cast<Array<double>>();
            request.options.order = order = {listed.data(), listed.data() + listed.size()};
        }
        take(given, "skips_faulty_columns", request.selection.skips_faulty_columns);
        take(given, "stratum_names", request.stratum_names);
        if (has(given, "target_table")) {
            request.target_table = given["target_table"].cast<NamedTable>();
        }
        if (has(given, "tags")) {
            auto const marks = given["tags"].cast<Array<std::uint8_t>>();
            tags.assign(marks.data(), marks.data() + marks.size());
            request.options.tags = {tags.data(), static_cast<std::size_t>(marks.shape(0)),
                                    static_cast<std::size_t>(marks.shape(1))};
            request.options.strata = {};
        }
        request.options.execution = interruptible(given);
    }

    std::vector<std::int32_t> groups;
    std::vector<std::int32_t> strata;
    std::vector<std::int32_t> apart;
    Labels fixed;
    std::vector<std::uint8_t> tags;
    std::vector<std::uint64_t> keys;
    std::vector<double> order;
    CellOptions cells;  ///< The table has used them already, but a record holds them too.
    OptionValues values;
};

std::optional<DesignRecord> record_in(py::dict const& given, char const* key) {
    return has(given, key) ? std::optional(io::parse_record(given[key].cast<std::string>(), key))
                           : std::nullopt;
}

py::dict split_table(NamedTable& table, py::dict const& given) {
    SplitRequest request;
    Design design(request, table, given);
    bool const is_allocation = request.options.is_allocation;
    auto earlier = record_in(given, "earlier");
    std::vector<Message> doubts;
    if (earlier) {
        carry_over(*earlier, request, design.cells, design.values);
        check_earlier_rows(*earlier, request, design.values, doubts);
        leave_out_later_columns(*earlier, request.table, request, design.values);
    }
    if (is_allocation && !design.values.contains("seed")) {
        request.options.seed = secret_seed();
    }
    auto const seed = request.options.seed;
    auto const& id = request.selection.id;
    auto const ids = id.empty() ? std::vector<std::string>() : ids_of(request.table, id);
    auto report = without_gil([&] { return run_split(std::move(request)); });
    report.warnings.insert(report.warnings.end(), doubts.begin(), doubts.end());
    auto record = record_of(report, seed, design.values);
    record.labels = checksums_of(report.labels, ids);
    if (earlier) {
        continue_record(record, *earlier, design.fixed, ids);
    }
    auto const text = io::record_text(record);
    if (has(given, "record")) {
        io::Path const path = given["record"].cast<std::string>();
        io::Turn const turn(is_allocation ? path : io::Path(), false);
        io::protect_record(path, is_allocation, earlier ? &*earlier : nullptr);
        io::write_file(path, text);
    }
    return py::dict("labels"_a = array_of<Part>(report.labels), "sizes"_a = report.sizes,
                    "groups"_a = report.groups, "mean_gap"_a = report.mean_gap,
                    "crossing_copies"_a = report.crossing_copies,
                    "columns"_a = columns_of(report.table.encoded), "method"_a = report.method,
                    "seed"_a = seed, "names"_a = report.part_names, "record"_a = text,
                    "copies"_a = report.copies, "warnings"_a = report.warnings);
}

py::dict effect_in_table(NamedTable& table, Array<Part> const& labels, py::dict const& given) {
    EffectRequest request{.labels = span_of(labels)};
    Design const design(request.design, table, given);
    set_options(given, options_of(request));
    take(given, "label_names", request.label_names);
    if (has(given, "outcome_table")) {
        request.outcome_table = given["outcome_table"].cast<NamedTable>();
    }
    for (auto const& name : given["overriding"].cast<std::vector<std::string>>()) {
        if (auto const value = design.values.find(name); value != design.values.end()) {
            request.given.insert(*value);
        }
    }
    request.record = record_in(given, "record");
    if (request.record) {
        restore(*request.record, request.design, design.values);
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
        if (report.effect.contrasts.size() > 1) {
            contrasts[contrasts.size() - 1]["p_adjusted"] = each.p_adjusted;
        }
    }
    return py::dict("names"_a = report.arm_names, "arms"_a = arms, "contrasts"_a = contrasts,
                    "adjusted_for"_a = report.adjusted_for, "draws"_a = report.effect.draws,
                    "horizon"_a = report.effect.horizon, "warnings"_a = report.warnings);
}

double standard_error_of(NamedTable& table, std::vector<std::size_t> const& test_rows,
                         Array<double> const& losses, py::dict const& given) {
    SplitRequest request;
    Design const design(request, table, given);
    return without_gil(
        [&] { return standard_error(std::move(request), test_rows, span_of(losses)); });
}

py::list balance_of(ScoreReport const& report) {
    auto const& table = report.table.encoded;
    py::list balance;
    for (auto const& entry : report.balance) {
        std::vector summaries = {entry.whole};
        summaries.insert(summaries.end(), entry.parts.begin(), entry.parts.end());
        py::list figures;
        for (auto const& each : summaries) {
            figures.append(py::make_tuple(each.count, each.mean, each.deviation));
        }
        balance.append(py::dict("name"_a = text_of(name_of_feature(table, entry.feature)),
                                "column"_a = table.features[entry.feature].column,
                                "summaries"_a = figures, "smd"_a = entry.difference,
                                "random_smd"_a = entry.random_difference));
    }
    return balance;
}

py::list texts_of(std::vector<std::string> const& cells) {
    py::list texts;
    for (auto const& cell : cells) {
        texts.append(text_of(cell));
    }
    return texts;
}

py::dict baseline_table_of(ScoreReport const& report, std::vector<std::string> const& part_names) {
    auto const table = baseline_table(report, part_names);
    py::list rows;
    for (auto const* const section : {&table.counts, &table.features}) {
        for (auto const& cells : *section) {
            rows.append(texts_of(cells));
        }
    }
    return py::dict("header"_a = texts_of(table.header), "rows"_a = rows, "notes"_a = table.notes);
}

/// With `part_names` among the options, the answer also has Table 1 as text.
py::dict score_table(NamedTable& table, Array<Part> const& labels, py::dict const& given) {
    auto const groups = codes_from(given, "groups");
    auto const strata = codes_from(given, "strata");
    auto const apart = codes_from(given, "apart_codes");
    ScoreRequest request{
        .table = std::move(table), .labels = span_of(labels), .strata = strata, .apart = apart};
    request.options.groups = groups;
    if (auto const record = record_in(given, "record_text")) {
        request.recorded_checksum = record->checksum;
        request.recorded_places = {record->rows, record->places};
    }
    set_options(given, options_of(request.options) + options_of(request.selection));
    request.options.execution = interruptible(given);
    auto report = without_gil([&] { return run_score(std::move(request)); });
    py::list measurements;
    for (auto const& each : report.score.measurements) {
        measurements.append(py::dict(
            "name"_a = each.name, "value"_a = each.value, "standard_error"_a = each.standard_error,
            "sample"_a = each.sample, "by_part"_a = each.by_part, "random"_a = each.random));
    }
    py::dict answer("measurements"_a = measurements, "verdict"_a = texts_of(verdict_on(report)),
                    "balance"_a = balance_of(report), "groups"_a = report.groups,
                    "leaked_rows"_a = report.leaked_rows,
                    "crowded_values"_a = report.crowded_values,
                    "crossing_groups"_a = report.crossing_groups,
                    "stratum_error"_a = report.stratum_error, "warnings"_a = report.warnings);
    if (has(given, "part_names")) {
        answer["baseline_table"] =
            baseline_table_of(report, given["part_names"].cast<std::vector<std::string>>());
        answer["checksums"] = std::vector{fmt::format("{:016x}", report.table.checksum),
                                          checksum_of(report.table.encoded)};
        answer["random_labels"] = array_of<Part>(report.chance.example);
    }
    answer["table"] = std::move(report.table.encoded);
    return answer;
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
    module.def("standard_error", &standard_error_of);
    module.def("effect", &effect_in_table);
    module.def("read_record",
               [](std::string const& path) { return io::record_text(io::read_record(path)); });
    module.def("is_record_of", [](std::string const& record, Array<Part> const& labels) {
        return std::ranges::count(io::parse_record(record, "record").labels,
                                  checksums_of(span_of(labels)).front()) > 0;
    });
    module.def("missing_outcomes", [](std::string const& record, std::vector<std::string> given) {
        return missing_outcomes(io::parse_record(record, "record"), std::move(given));
    });
    module.def("score", &score_table);
    module.attr("negligible_difference") = negligible_difference;
    module.def("measure_description", &measure_description);
}

}  // namespace epitome::python
