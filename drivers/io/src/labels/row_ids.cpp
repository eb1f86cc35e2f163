#include "labels/row_ids.hpp"

#include <algorithm>
#include <unordered_map>

#include <fmt/format.h>

#include "core/text.hpp"
#include "delimited/written_cells.hpp"
#include "epitome/jobs/design_record.hpp"

namespace epitome::io {
std::vector<std::size_t> rows_with_ids(NamedTable const& entries, TableRows const& rows) {
    std::unordered_map<std::string, std::size_t> row_of;
    for (auto const spell : {+[](std::string const& id) { return id; }, +guarded, +id_by_value}) {
        for (std::size_t row = 0; row < rows.ids.size(); ++row) {
            row_of.try_emplace(spell(rows.ids[row]), row);
        }
    }
    std::vector<std::size_t> found;
    std::vector<bool> is_taken(rows.count);
    for (auto const& id : ids_of(entries, rows.id_heading)) {
        auto match = row_of.find(id);
        match = match == row_of.end() ? row_of.find(id_by_value(id)) : match;
        if (match == row_of.end() && rows.may_have_lost_rows) {
            found.push_back(no_row);
            continue;
        }
        if (match == row_of.end() || is_taken[match->second]) {
            throw InputError(entries.location_of(found.size()),
                             fmt::format("the table has no row with the ID {}. Keep every row that "
                                         "was allocated, also one without an outcome",
                                         excerpt(id)));
        }
        is_taken[match->second] = true;
        found.push_back(match->second);
    }
    return found;
}

std::string first_id_left_out(std::span<std::size_t const> listed, TableRows const& rows) {
    std::vector<bool> is_listed(rows.count);
    for (auto const row : listed) {
        is_listed[row] = true;
    }
    return rows.ids.at(std::find(is_listed.begin(), is_listed.end(), false) - is_listed.begin());
}

}  // namespace epitome::io
