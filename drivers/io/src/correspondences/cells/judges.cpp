#include "correspondences/cells/judges.hpp"

#include "core/unicode.hpp"
#include "table/categories.hpp"
#include "table/text_index.hpp"

namespace epitome::io {

Judges judges_in(CellTable const& table, std::size_t column, std::vector<Message>& warnings) {
    TextIndex names;
    Judges judges;
    for (std::size_t row = 0; row < table.rows(); ++row) {
        auto const name = table.name_at(row, column);
        judges.of_row.push_back(row > 0 && name.empty() ? judges.of_row.back()
                                : is_ascii(name)        ? names.number_of(name)
                                                 : names.number_of(composed(std::string(name))));
    }
    judges.names = std::move(names).release();
    auto const heading =
        column < table.header().size() ? table.header()[column] : std::to_string(column + 1);
    if (auto const warning = letter_case_warning(heading, judges.names)) {
        warnings.emplace_back(Location{table.name()}, *warning);
    }
    return judges;
}

}  // namespace epitome::io
