#include "score/apart.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace epitome::detail {
namespace {

/// Such as "'R7' ('S12', 'S13', of one group)": the set's rows in the part that has most of them.
std::string describe_crowd(std::span<Row const> set, std::span<std::int32_t const> groups,
                           LabelsView labels, ApartNames const& names) {
    constexpr std::size_t most_rows_named = 4;
    std::map<Part, std::vector<Row>> by_part;
    for (Row const row : set) {
        by_part[labels[row]].push_back(row);
    }
    auto const& rows = std::ranges::max_element(by_part, {}, [](auto const& entry) {
                           return entry.second.size();
                       })->second;
    std::vector<std::string> words;
    for (Row const row : std::span(rows).first(std::min(rows.size(), most_rows_named))) {
        words.push_back(names.of_row ? names.of_row(row) : fmt::format("row {}", row));
    }
    if (rows.size() > most_rows_named) {
        words.push_back(fmt::format("and {} more", rows.size() - most_rows_named));
    }
    if (!groups.empty() &&
        std::ranges::all_of(rows, [&](Row row) { return groups[row] == groups[rows[0]]; })) {
        words.emplace_back("which their group binds");
    }
    return names.of_set ? fmt::format("{} ({})", names.of_set(rows[0]), fmt::join(words, ", "))
                        : fmt::to_string(fmt::join(words, ", "));
}

}  // namespace

ApartSets apart_sets(std::span<std::int32_t const> codes) {
    std::map<std::int32_t, std::vector<Row>> by_code;
    for (Row row = 0; row < codes.size(); ++row) {
        by_code[codes[row]].push_back(row);
    }
    ApartSets sets;
    for (auto& [code, rows] : by_code) {
        sets.push_back(std::move(rows));
    }
    std::erase_if(sets, [](auto const& set) { return set.size() < 2; });
    return sets;
}

ApartSets crowded_sets(std::span<std::int32_t const> codes, LabelsView labels) {
    auto sets = apart_sets(codes);
    std::size_t const parts = sets.empty() ? 0 : std::ranges::max(labels) + 1;
    std::erase_if(sets, [&](auto const& set) {
        std::set<Part> used;
        for (Row const row : set) {
            used.insert(labels[row]);
        }
        return used.size() == std::min(set.size(), parts);
    });
    return sets;
}

std::string crowding_warning(std::span<std::int32_t const> codes,
                             std::span<std::int32_t const> groups, LabelsView labels,
                             ApartNames const& names) {
    constexpr std::size_t most_sets_named = 10;
    auto const sets = crowded_sets(codes, labels);
    if (sets.empty()) {
        return "";
    }
    std::vector<std::string> crowds;
    for (auto const& set : std::span(sets).first(std::min(sets.size(), most_sets_named))) {
        crowds.push_back(describe_crowd(set, groups, labels, names));
    }
    if (sets.size() > most_sets_named) {
        crowds.push_back(fmt::format("and {} more", sets.size() - most_sets_named));
    }
    return fmt::format("rows that should be apart share a part, for {} value{}: {}", sets.size(),
                       sets.size() == 1 ? "" : "s", fmt::join(crowds, "; "));
}

}  // namespace epitome::detail
