#include "workloads/split_data.hpp"

#include <algorithm>
#include <iterator>
#include <limits>
#include <optional>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "epitome/jobs/table_options.hpp"
#include "experiments/bytes.hpp"
#include "hdf5/tables.hpp"
#include "io/labels_file.hpp"
#include "settings/option_keys.hpp"

namespace epitome::experiments {

template <class Archive>
void serialize(Archive& archive, RowFacts& facts, unsigned /*version*/) {
    // A run resumes only with the same bytes, so a table without rows to keep apart has those of
    // release 1.0, whose last byte was the first of these flags.
    constexpr std::uint8_t has_classes = 1;
    constexpr std::uint8_t has_apart = 2;
    std::uint8_t flags =
        (facts.targets_are_classes ? has_classes : 0) | (facts.apart.empty() ? 0 : has_apart);
    archive& facts.rows& facts.groups& facts.strata& facts.fixed& facts.targets& flags;
    facts.targets_are_classes = (flags & has_classes) != 0;
    if ((flags & has_apart) != 0) {
        archive& facts.apart;
    }
}

namespace {

/// How an instance's table is read and encoded.
struct TableSettings {
    Selection selection;
    io::ReadOptions reading;

    /// The key `target` is declared apart, since in a config most methods see that column.
    [[nodiscard]] Options options() {
        auto all = options_of(selection) + options_of(reading);
        std::erase_if(all, [](Option const& option) { return option.name == "target"; });
        return all;
    }
};

NamedTable load_table(Settings const& instance, TableSettings const& settings) {
    return hdf5::read_table(one_path(instance, "files").string(), settings.reading,
                            settings.selection);
}

/// Fills in the targets, which are standardised if they are numbers, and returns their column.
std::size_t read_targets(Settings const& instance, TableSettings settings, RowFacts& facts) {
    auto const& name = instance.text("target");
    settings.selection = {
        .columns = {name}, .categorical = settings.selection.categorical, .stratify = name};
    std::vector<Message> said_before;
    auto const target = encode(load_table(instance, settings), settings.selection, said_before);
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
    auto keys = keys_of(TableSettings().options(), Scope::data);
    keys.insert(keys.begin(), {"files", Scope::data, Type::paths});
    keys.insert(keys.end(),
                {{"extend", Scope::data, Type::paths}, {"target", Scope::data, Type::text}});
    return keys;
}

DataSet load_split_data(Settings const& instance) {
    TableSettings settings;
    set_options(instance, settings.options());
    std::vector<Message> warnings;
    auto cells = load_table(instance, settings);
    auto table = encode(cells, settings.selection, warnings);
    RowFacts facts{table.points.rows(), std::move(table.groups), std::move(table.strata)};
    facts.apart = apart_codes(cells, settings.selection);
    cells = {};
    if (instance.has("extend")) {
        facts.fixed = io::read_earlier_labels(one_path(instance, "extend"), {facts.rows}).labels;
    }
    std::vector<std::size_t> predictors;
    if (instance.has("target")) {
        auto const target = read_targets(instance, settings, facts);
        for (std::size_t feature = 0; feature < table.features.size(); ++feature) {
            if (table.features[feature].column != target) {
                predictors.push_back(feature);
            }
        }
    }
    auto const columns = table.points.columns();
    std::vector const values(table.points.values().begin(), table.points.values().end());
    table.points = {};
    return {to_bytes(facts, predictors, columns, values), std::move(warnings)};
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

std::int64_t features_in(std::string_view data) {
    SplitTable table;
    std::size_t columns = 0;
    from_bytes(data, table.facts, table.predictors, columns);
    return static_cast<std::int64_t>(columns);
}

}  // namespace epitome::experiments
