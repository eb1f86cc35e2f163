#include "correspondences/cells/roles.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/text.hpp"

namespace epitome::io {

void note_reading(CellTable const& table, std::string reading, std::vector<ColumnUse> uses,
                  ReadingNotes& notes) {
    constexpr std::size_t most_named = 6;
    std::vector<char> is_used(table.columns());
    for (auto& use : uses) {
        std::erase_if(use.columns, [&](auto j) { return !j || *j >= is_used.size(); });
        std::ranges::for_each(use.columns, [&](auto j) { is_used[*j] = 1; });
    }
    uses.push_back({"left out"});
    for (std::size_t column = 0; column < table.columns(); ++column) {
        uses.back().columns.resize(uses.back().columns.size() + 1 - is_used[column], column);
    }
    for (auto const& [role, columns] : uses) {
        for (std::size_t i = 0; i < std::min(columns.size(), most_named) && table.columns() > 1;
             ++i) {
            std::size_t const j = *columns[i];
            bool const is_headed = j < table.header().size() && !table.header()[j].empty() &&
                                   is_utf8(table.header()[j]);
            reading += (i == 0 ? fmt::format("; {} ", role) : ", ") +
                       (is_headed ? excerpt(table.header()[j]) : fmt::format("column {}", j + 1));
        }
        reading += columns.size() > most_named
                       ? fmt::format(" and {} more", columns.size() - most_named)
                       : "";
    }
    notes.readings.emplace_back(table.name(), std::move(reading));
}

}  // namespace epitome::io
