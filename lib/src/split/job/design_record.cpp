#include "epitome/jobs/design_record.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <iterator>
#include <ranges>
#include <unordered_set>

#include "core/text.hpp"
#include "epitome/core/random.hpp"
#include "epitome/core/version.hpp"
#include "epitome/jobs/allocation.hpp"
#include "table/encoding_plan.hpp"

namespace epitome {
namespace {

std::string as_checksum(std::uint64_t sum) {
    return fmt::format("{:016x}", sum);
}

/// Gives each column that the options name to `edit`, which may rename it and says if it stays. An
/// option that combines several columns goes with any of them. `columns` tell a name that holds a
/// comma from such a combination.
template <class Edit>
void edit_columns(OptionValues& values, std::span<std::string const> columns, Edit const& edit) {
    Selection selection;
    auto const options = options_of(selection);
    for (auto const& option : options) {
        auto const found = values.find(option.name);
        if (found == values.end() || !option.placeholder.starts_with("COL")) {
            continue;
        }
        if (auto* const words = std::get_if<std::vector<std::string>>(&found->second)) {
            for (auto const& word : std::exchange(*words, {})) {
                auto const end = option.placeholder == "COL=W" ? word.rfind('=') : word.size();
                if (auto name = word.substr(0, end); edit(name)) {
                    words->push_back(name + word.substr(std::min(end, word.size())));
                }
            }
        } else if (auto* const word = std::get_if<std::string>(&found->second);
                   word != nullptr && !word->empty()) {
            auto names = std::ranges::count(columns, *word) > 0
                             ? std::vector{*word}
                             : std::get<std::vector<std::string>>(
                                   find_option(options, "ignore").parse(*word));
            if (auto const before = names; !std::ranges::all_of(names, edit)) {
                values.erase(found);
            } else if (names != before) {
                *word = fmt::to_string(fmt::join(names, ","));
            }
        }
    }
}

/// The options with a name for each column that they give by position from 1, as columns may move.
OptionValues with_column_names(OptionValues values, std::span<std::string const> columns) {
    edit_columns(values, columns, [&](std::string& key) {
        if (auto const position = parse_integer(key);
            position && *position >= 1 && *position <= std::ssize(columns) &&
            std::ranges::count(columns, key) == 0 &&
            std::ranges::count(columns, columns[*position - 1]) == 1) {
            key = columns[*position - 1];
        }
        return true;
    });
    return values;
}

bool has_value_in_new_row(Column const& column, LabelsView fixed) {
    for (std::size_t row = 0; row < fixed.size(); ++row) {
        bool const is_blank = column.kind == Column::Kind::text
                                  ? column.codes[row] == Column::missing_code
                                  : std::isnan(column.numbers[row]);
        if (fixed[row] == unassigned && !is_blank) {
            return true;
        }
    }
    return false;
}

/// Whether the two records' rows were placed by one rule.
bool have_one_design(DesignRecord const& one, DesignRecord const& other) {
    auto const value_in = [](DesignRecord const& record, char const* name) {
        auto const found = record.options.find(name);
        return found == record.options.end() ? OptionValue() : found->second;
    };
    return one.method == other.method && one.part_names == other.part_names &&
           std::ranges::all_of(
               std::array{"parts", "folds", "group", "stratify", "apart", "slack", "id"},
               [&](char const* name) { return value_in(one, name) == value_in(other, name); });
}

}  // namespace

void LabelsChecksum::add(std::size_t row, Part part) {
    sum_ += part == unassigned ? 0 : derive_key(row, part);
}

void LabelsChecksum::add(std::string const& id, Part part) {
    sum_ += part == unassigned ? 0 : derive_key(part, id_by_value(id));
}

std::string LabelsChecksum::text() const {
    return as_checksum(sum_);
}

std::vector<std::string> checksums_of(LabelsView labels, std::span<std::string const> ids) {
    LabelsChecksum by_position;
    LabelsChecksum by_id;
    for (std::size_t row = 0; row < labels.size(); ++row) {
        by_position.add(row, labels[row]);
        if (!ids.empty()) {
            by_id.add(ids[row], labels[row]);
        }
    }
    return ids.empty() ? std::vector{by_position.text()}
                       : std::vector{by_position.text(), by_id.text()};
}

std::vector<std::string> names_of_columns(Table const& headings) {
    std::vector<std::string> names;
    for (auto const& column : headings) {
        names.push_back(column.name.empty() ? std::to_string(names.size() + 1) : column.name);
    }
    return names;
}

std::string id_by_value(std::string const& id) {
    std::string_view digits = id;
    digits.remove_suffix(digits.ends_with(".0") ? 2 : 0);
    auto const value = parse_integer(digits);
    return value ? std::to_string(*value) : id;
}

DesignRecord record_of(SplitReport const& report, std::uint64_t seed, OptionValues options) {
    DesignRecord record{.version = std::string(version()),
                        .method = report.method,
                        .seed = seed,
                        .part_names = report.part_names,
                        .is_extension = report.rows_kept > 0,
                        .rows = report.table.rows(),
                        .checksum = as_checksum(report.table.checksum),
                        .is_allocation = report.is_allocation,
                        .baseline = baseline_of(report.table.encoded)};
    for (auto const& column : report.table.encoded.columns) {
        record.columns.push_back(column.name);
        if (column.use == ColumnReport::Use::empty) {
            record.blank.push_back(column.name);
        }
    }
    constexpr std::size_t most_places = 16;
    std::ranges::copy(report.table.places.sums | std::views::take(most_places),
                      std::inserter(record.places, record.places.end()));
    options.erase("method");
    options.erase("seed");
    if (!report.capacities.empty()) {
        options["capacity"] = report.capacities;
        options.erase("folds");
    }
    if (!options.contains("folds")) {
        options["parts"] = report.shares;
    }
    record.options = with_column_names(std::move(options), record.columns);
    if (record.is_allocation && !record.is_extension) {
        record.steps = {{seed, record.rows}};
    }
    return record;
}

std::string checksum_of(EncodedTable const& table) {
    // A split may have kept these as codes, where a score has their indicators.
    auto const is_left_out = detail::columns_worth_coding(table.columns, table.points.rows());
    std::uint64_t sum = 0;
    for (std::size_t row = 0; row < table.points.rows(); ++row) {
        std::uint64_t hash = derive_key(table.groups.empty() ? 0 : table.groups[row],
                                        table.strata.empty() ? 0 : table.strata[row]);
        for (std::size_t j = 0; j < table.features.size(); ++j) {
            if (!is_left_out[table.features[j].column]) {
                hash = derive_key(hash, std::bit_cast<std::uint32_t>(table.points(row, j) + 0.0F));
            }
        }
        sum += hash;
    }
    return as_checksum(sum);
}

bool has_recorded_values(DesignRecord const& record, TableReport const& table) {
    return record.checksum ==
           (record.baseline ? as_checksum(table.checksum) : checksum_of(table.encoded));
}

std::map<std::string, std::string> baseline_of(EncodedTable const& table) {
    std::map<std::string, std::uint64_t> sums;
    for (auto const& feature : table.features) {
        auto const& column = table.columns[feature.column];
        auto hash = derive_key(column.missing, feature.level);
        for (double const figure : {feature.mean, feature.deviation}) {
            hash = derive_key(hash, std::bit_cast<std::uint64_t>(figure + 0.0));
        }
        sums[column.name] += hash;
    }
    std::map<std::string, std::string> baseline;
    for (auto const& [name, sum] : sums) {
        baseline.emplace_hint(baseline.end(), name, as_checksum(sum));
    }
    return baseline;
}

void restore(OptionValues const& recorded, Options const& options, OptionValues const& given) {
    for (auto const& option : options) {
        auto const found = recorded.find(option.name);
        if (found != recorded.end() && !given.contains(option.name)) {
            if (static_cast<OptionType>(found->second.index()) != option.type()) {
                throw InputError("in the record, " + mention(option.name) + " must be " +
                                 option.expected());
            }
            option.set(found->second);
        }
    }
}

void restore(DesignRecord const& record, Options const& options, OptionValues const& given) {
    auto values = with_column_names(record.options, record.columns);
    values["method"] = record.method;
    values["seed"] = record.seed;
    if (given.contains("parts") || given.contains("folds")) {
        values.erase("parts");
        values.erase("folds");
    }
    restore(values, options, given);
    for (auto const& option : options) {
        if (option.name == "parts" && option.item_names != nullptr && option.item_names->empty()) {
            auto const* const shares = given.contains("parts")
                                           ? std::get_if<std::vector<double>>(&given.at("parts"))
                                           : nullptr;
            if (shares != nullptr ? shares->size() == record.part_names.size()
                                  : !given.contains("folds")) {
                *option.item_names = record.part_names;
            }
        }
    }
}

void restore(DesignRecord const& record, SplitRequest& request, OptionValues const& given) {
    request.options.is_allocation = record.is_allocation;
    auto const design = record.is_allocation ? allocation_options(request) : options_of(request);
    restore(record, design + options_of(request.selection), given);
}

void forget_absent_columns(DesignRecord& record, Table const& headings) {
    std::unordered_set<std::string> absent(record.columns.begin(), record.columns.end());
    for (auto const& name : names_of_columns(headings)) {
        absent.erase(name);
    }
    edit_columns(record.options, record.columns,
                 [&](std::string const& name) { return !absent.contains(name); });
}

void carry_over(DesignRecord const& earlier, SplitRequest& request, CellOptions& cells,
                OptionValues& given) {
    bool const is_allocation = request.options.is_allocation;
    auto passed_over = given;
    if (is_allocation || earlier.is_allocation) {
        passed_over["seed"];
    }
    if (is_allocation != earlier.is_allocation) {
        passed_over["method"];
    }
    auto const design = is_allocation ? allocation_options(request) : options_of(request);
    restore(earlier, logged(design + options_of(request.selection) + options_of(cells), given),
            passed_over);
}

void leave_out_later_columns(DesignRecord& earlier, NamedTable const& table, SplitRequest& request,
                             OptionValues const& given) {
    if (given.contains("columns")) {
        return;
    }
    if (request.options.is_allocation) {
        auto const headings = headings_of(table);
        for (std::size_t j = 0; j < headings.size(); ++j) {
            if (auto const blank = std::ranges::find(earlier.blank, headings[j].name);
                blank != earlier.blank.end() &&
                has_value_in_new_row(column_at(table, j), request.options.fixed)) {
                earlier.blank.erase(blank);
            }
        }
    }
    std::unordered_set<std::string> known(earlier.columns.begin(), earlier.columns.end());
    for (auto const& name : earlier.blank) {
        known.erase(name);
    }
    auto const headings = headings_of(table);
    auto later = names_of_columns(headings);
    std::erase_if(later, [&](std::string const& name) { return known.contains(name); });
    // A table that shares no heading with the record has had its columns renamed.
    if (later.size() < headings.size()) {
        auto& ignore = request.selection.ignore;
        ignore.insert(ignore.end(), later.begin(), later.end());
    }
}

void check_earlier_rows(DesignRecord const& earlier, SplitRequest& request,
                        OptionValues const& given, std::vector<Message>& warnings) {
    if (!request.options.is_allocation && request.selection.id.empty() &&
        !given.contains("columns")) {
        request.selection.earlier_places = {earlier.rows, earlier.places};
    }
    std::vector<std::size_t> rows;
    for (std::size_t row = 0; row < request.options.fixed.size(); ++row) {
        if (request.options.fixed[row] != unassigned) {
            rows.push_back(row);
        }
    }
    if (!request.options.is_allocation || !earlier.baseline || earlier.baseline->empty() ||
        rows.size() != earlier.rows || given.contains("columns")) {
        return;
    }
    Selection selection{.categorical = request.selection.categorical,
                        .uses_cosine = request.selection.uses_cosine};
    for (auto const& name : names_of_columns(headings_of(request.table))) {
        if (!earlier.baseline->contains(name)) {
            selection.ignore.push_back(name);
        }
    }
    std::vector<Message> repeated;
    for (auto const& [name, summary] :
         baseline_of(encode(with_rows(request.table, rows), selection, repeated))) {
        if (auto const then = earlier.baseline->find(name);
            then == earlier.baseline->end() || then->second == summary) {
            continue;
        }
        auto const change =
            fmt::format("in {}, the rows that were allocated before have changed", excerpt(name));
        if (request.selection.id.empty()) {
            throw InputError({request.table.name},
                             change +
                                 ", so they may be other rows. If a value was only corrected, "
                                 "list the baseline with " +
                                 mention("columns"));
        }
        warnings.emplace_back(change + ". The record now takes these values as the baseline");
    }
}

void continue_record(DesignRecord& record, DesignRecord const& earlier, LabelsView fixed,
                     std::span<std::string const> ids) {
    std::unordered_set<std::string> const known(earlier.columns.begin(), earlier.columns.end());
    std::erase_if(record.columns, [&](auto const& name) {
        return !known.contains(name) && !record.baseline->contains(name);
    });
    record.blank.insert(record.blank.end(), earlier.blank.begin(), earlier.blank.end());
    std::ranges::sort(record.blank);
    record.blank.erase(std::ranges::unique(record.blank).begin(), record.blank.end());

    std::size_t const arrivals = std::ranges::count(fixed, unassigned);
    if (!record.is_allocation || earlier.steps.empty() || !have_one_design(record, earlier) ||
        fixed.size() - arrivals != earlier.rows) {
        return;
    }
    record.steps = earlier.steps;
    if (arrivals == 0) {
        record.seed = earlier.seed;
        return;
    }
    auto& step = record.steps.emplace_back(EnrolmentStep{record.seed, arrivals});
    for (std::size_t row = 0; row < fixed.size(); ++row) {
        if (fixed[row] == unassigned) {
            step.arrivals.push_back(ids.empty() ? std::to_string(row) : ids[row]);
        }
    }
}

}  // namespace epitome
