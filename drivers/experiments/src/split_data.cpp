#include "split_data.hpp"

#include <algorithm>
#include <iterator>
#include <limits>
#include <optional>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "experiments/bytes.hpp"
#include "hdf5/tables.hpp"
#include "io/labels_file.hpp"
#include "io/table_options.hpp"

namespace epitome::experiments {

template <class Archive>
void serialize(Archive& archive, RowFacts& facts, unsigned /*version*/) {
    archive& facts.rows& facts.groups& facts.strata& facts.fixed& facts.targets& facts
        .targets_are_classes;
}

namespace {

std::vector<std::string> names_or_none(Settings const& instance, std::string_view key) {
    return instance.has(key) ? instance.names(key) : std::vector<std::string>();
}

std::string text_or_none(Settings const& instance, std::string_view key) {
    return instance.has(key) ? instance.text(key) : std::string();
}

io::Path only_path(Settings const& instance, std::string_view key) {
    auto const paths = instance.paths(key);
    if (paths.size() != 1) {
        instance.reject(key, fmt::format("each entry of '{}' must be one file", key));
    }
    return paths.front();
}

io::ReadOptions reading_of(Settings const& instance) {
    io::ReadOptions reading;
    if (instance.has("no_header")) {
        reading.header = !instance.flag("no_header");
    }
    if (instance.has("skip")) {
        reading.skip_lines = instance.integer("skip");
    }
    if (instance.has("skip_footer")) {
        reading.skip_footer = instance.integer("skip_footer");
    }
    if (instance.has("separator")) {
        reading.separator = io::parse_separator(instance.text("separator"));
    }
    if (instance.has("decimal")) {
        reading.cells.decimal = io::parse_decimal_mark(instance.text("decimal"));
    }
    if (instance.has("dates")) {
        reading.cells.dates = io::parse_date_order(instance.text("dates"));
    }
    reading.cells.missing = names_or_none(instance, "missing");
    return reading;
}

Selection selection_of(Settings const& instance) {
    Selection selection{.columns = names_or_none(instance, "columns"),
                        .ignore = names_or_none(instance, "ignore"),
                        .categorical = names_or_none(instance, "categorical"),
                        .group = text_or_none(instance, "group"),
                        .stratify = text_or_none(instance, "stratify")};
    std::ranges::transform(names_or_none(instance, "weights"),
                           std::back_inserter(selection.weights), io::parse_column_weight);
    return selection;
}

/// Fills in the targets, which are standardised if they are numbers, and returns their column.
std::size_t read_targets(Settings const& instance, RowFacts& facts) {
    auto const& name = instance.text("target");
    auto const target =
        hdf5::load_table(only_path(instance, "files").string(), reading_of(instance),
                         {.columns = {name},
                          .categorical = names_or_none(instance, "categorical"),
                          .stratify = name});
    if (target.features.empty() || target.columns[target.features.front().column].missing > 0) {
        instance.reject("target",
                        fmt::format("the target '{}' must hold numbers or classes that vary, with "
                                    "none missing",
                                    name));
    }
    facts.targets_are_classes = target.features.front().kind == Feature::Kind::is_level;
    if (facts.targets_are_classes) {
        facts.targets.assign(target.strata.begin(), target.strata.end());
    } else {
        facts.targets.assign(target.points.values().begin(), target.points.values().end());
    }
    return target.features.front().column;
}

}  // namespace

std::vector<Key> split_data_keys() {
    return {
        {"files", Scope::data, Type::paths},
        {"columns", Scope::data, Type::names},
        {"ignore", Scope::data, Type::names},
        {"categorical", Scope::data, Type::names},
        {"weights", Scope::data, Type::names},
        {"group", Scope::data, Type::text},
        {"stratify", Scope::data, Type::text},
        {"extend", Scope::data, Type::paths},
        {"target", Scope::data, Type::text},
        {"no_header", Scope::data, Type::flag},
        {"skip", Scope::data, Type::integer, {}, 0, std::numeric_limits<std::int32_t>::max()},
        {"skip_footer",
         Scope::data,
         Type::integer,
         {},
         0,
         std::numeric_limits<std::int32_t>::max()},
        {"separator", Scope::data, Type::text},
        {"decimal", Scope::data, Type::text},
        {"dates", Scope::data, Type::text},
        {"missing", Scope::data, Type::names},
    };
}

DataSet load_split_data(Settings const& instance) {
    auto table = hdf5::load_table(only_path(instance, "files").string(), reading_of(instance),
                                  selection_of(instance));
    RowFacts facts{table.points.rows(), std::move(table.groups), std::move(table.strata)};
    if (instance.has("extend")) {
        facts.fixed = io::read_earlier_labels(only_path(instance, "extend"), facts.rows);
    }
    std::vector<std::size_t> predictors;
    if (instance.has("target")) {
        auto const target = read_targets(instance, facts);
        for (std::size_t feature = 0; feature < table.features.size(); ++feature) {
            if (table.features[feature].column != target) {
                predictors.push_back(feature);
            }
        }
    }
    auto const columns = table.points.columns();
    std::vector const values(table.points.values().begin(), table.points.values().end());
    table.points = {};
    return {to_bytes(facts, predictors, columns, values), std::move(table.warnings)};
}

SplitTable table_in(std::string_view data) {
    SplitTable table;
    std::size_t columns = 0;
    std::vector<float> values;
    from_bytes(data, table.facts, table.predictors, columns, values);
    table.points = {std::move(values), table.facts.rows, columns};
    return table;
}

RowFacts facts_in(std::string_view data) {
    RowFacts facts;
    from_bytes(data, facts);
    return facts;
}

}  // namespace epitome::experiments
