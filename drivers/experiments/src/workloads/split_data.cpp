#include "workloads/split_data.hpp"

#include <string>
#include <utility>

#include <fmt/format.h>

#include "epitome/jobs/table_options.hpp"
#include "io/labels_file.hpp"
#include "io/read_options.hpp"
#include "settings/option_keys.hpp"
#include "sharing/packing.hpp"
#include "system/fingerprint.hpp"
#include "table/table_encoder.hpp"
#include "workloads/bytes.hpp"
#include "workloads/stored_cells.hpp"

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

/// The key `target` is declared apart, since in a config most methods see that column.
Options options_but_target(Selection& selection) {
    auto options = options_of(selection);
    std::erase_if(options, [](Option const& option) { return option.name == "target"; });
    return options;
}

Selection selection_of(Settings const& instance) {
    Selection selection;
    set_options(instance, options_but_target(selection));
    return selection;
}

/// Fills in the targets, which are standardised if they are numbers.
void read_targets(Settings const& instance, NamedTable const& cells, Selection const& selection,
                  RowFacts& facts) {
    auto const& name = instance.text("target");
    std::vector<Message> said_before;
    auto const target =
        encode(cells, {.columns = {name}, .categorical = selection.categorical, .stratify = name},
               said_before);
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
}

/// The features that are not the target's. Empty without a target.
std::vector<std::size_t> predictors_in(Settings const& instance, NamedTable const& cells,
                                       EncodedTable const& table) {
    std::vector<std::size_t> predictors;
    if (instance.has("target")) {
        std::size_t const target = find_column(headings_of(cells), instance.text("target"));
        for (std::size_t feature = 0; feature < table.features.size(); ++feature) {
            if (table.features[feature].column != target) {
                predictors.push_back(feature);
            }
        }
    }
    return predictors;
}

/// A run resumes only on the same data, as every release judges that: by the facts and by the
/// points with all indicators and running numbers, which are made here a batch at a time.
std::string fingerprint_of(Settings const& instance, NamedTable const& cells, Selection selection,
                           RowFacts const& facts) {
    selection.keeps_running_numbers = true;
    std::vector<Message> said_before;
    detail::HeldTable const table(cells, selection);
    detail::TableEncoder const encoder(table, selection, said_before);
    std::size_t const columns = encoder.outline().features.size();
    Fingerprint fingerprint(to_bytes(facts, predictors_in(instance, cells, encoder.outline()),
                                     columns, facts.rows * columns));
    auto rows = encoder.streamed_rows();
    rows.drop_texts();
    rows.for_each([&](detail::RowBatch const& batch) {
        auto const values = batch.points().values();
        fingerprint.add({reinterpret_cast<char const*>(values.data()), values.size_bytes()});
    });
    return fingerprint.text();
}

/// A data set starts with the length of its facts, and ends with its cells.
std::pair<std::string_view, std::string_view> facts_and_cells(std::string_view data) {
    std::size_t length = 0;
    detail::unpack(data, length);
    return {data.substr(0, length), data.substr(length)};
}

}  // namespace

Keys split_data_keys() {
    Selection selection;
    io::ReadOptions reading;
    return Keys{{"files", Scope::data, Type::paths}} +
           keys_of(options_but_target(selection) + options_of(reading), Scope::data) +
           Keys{{"extend", Scope::data, Type::paths}, {"target", Scope::data, Type::text}};
}

DataSet load_split_data(Settings const& instance) {
    auto const selection = selection_of(instance);
    std::vector<Message> warnings;
    auto cells = table_of(instance, selection);
    auto with_codes = selection;
    with_codes.keeps_level_codes = true;
    auto table = encode(cells, with_codes, warnings);
    RowFacts facts{cells.rows(), std::move(table.groups), std::move(table.strata)};
    facts.apart = apart_codes(cells, selection);
    if (instance.has("extend")) {
        facts.fixed = io::read_earlier_labels(one_path(instance, "extend"), {facts.rows}).labels;
    }
    if (instance.has("target")) {
        read_targets(instance, cells, selection, facts);
    }
    facts.features = table.features.size();
    for (auto const [feature, weight] : level_columns_of(table)) {
        auto const& column = table.columns[table.features[feature].column];
        facts.features += column.levels - (column.missing > 0 ? 0 : 1);
    }
    table = {};
    DataSet data{.warnings = std::move(warnings),
                 .fingerprint = fingerprint_of(instance, cells, selection, facts)};
    auto const head = to_bytes(facts, facts.features);
    detail::pack(head, data.bytes);
    store_cells(std::move(cells), data.bytes);
    return data;
}

SplitRequest request_in(Settings const& instance, std::string_view data) {
    return {stored_cells(facts_and_cells(data).second), selection_of(instance)};
}

SplitTable table_in(Settings const& instance, std::string_view data, bool keeps_codes) {
    auto request = request_in(instance, data);
    request.selection.keeps_level_codes = keeps_codes;
    std::vector<Message> said_before;
    auto table = encode(request.table, request.selection, said_before);
    return {.facts = facts_in(data),
            .points = std::move(table.points),
            .predictors = predictors_in(instance, request.table, table),
            .levels = level_columns_of(table)};
}

RowFacts facts_in(std::string_view data) {
    RowFacts facts;
    from_bytes(facts_and_cells(data).first, facts, facts.features);
    return facts;
}

}  // namespace epitome::experiments
