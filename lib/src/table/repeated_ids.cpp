#include "table/repeated_ids.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "core/text.hpp"
#include "sharing/combine.hpp"

namespace epitome::detail {
namespace {

/// Such as patient_id, PatientID, userid, pid, "Subject no." or participant.
bool is_named_like_id(std::string_view name) {
    constexpr std::array<std::string_view, 12> last_words = {
        "id",      "no",      "nr",          "number", "uuid", "mrn",
        "patient", "subject", "participant", "person", "user", "customer"};
    auto const is_small = [](char letter) { return letter >= 'a' && letter <= 'z'; };
    auto const is_capital = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
    name.remove_suffix(name.ends_with('.') ? 1 : 0);
    std::size_t start = name.size();
    while (start > 0 && is_small(name[start - 1])) {
        --start;
    }
    bool const ends_in_capitals = start == name.size();
    while (start > 0 && is_capital(name[start - 1]) &&
           (ends_in_capitals || is_small(name[start]))) {
        --start;
    }
    auto word = lower_case(name.substr(start));
    if (word.size() > 2 && word.ends_with("id")) {
        word.resize(word.size() - 2);
    }
    return std::ranges::count(last_words, word) > 0 ||
           (name.size() == 3 && word.size() == 1 && word.find_first_of("psuc") == 0);
}

}  // namespace

void warn_of_repeated_ids(TypedTable const& table, std::vector<Message>& warnings) {
    constexpr std::size_t least_values = 20;
    for (std::size_t j = 0; j < table.roles().size(); ++j) {
        auto const& role = table.roles()[j];
        auto const& name = table.cells(j).name;
        if (!role.is_feature || role.is_named || role.needs_distinct_cells() ||
            !is_named_like_id(name)) {
            continue;
        }
        auto const values = table.count_values(j);
        // Copies of whole rows repeat their IDs too, but few.
        if (values.distinct >= least_values && 4 * values.alone < 3 * values.total) {
            warnings.push_back(
                fmt::format("column {} looks like an ID, and has {} values in {} rows. If the rows "
                            "of one value must stay in one part, give ",
                            excerpt(name), values.distinct, values.total) +
                mention("group", name));
        }
    }
}

}  // namespace epitome::detail
