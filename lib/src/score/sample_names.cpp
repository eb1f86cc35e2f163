#include "score/sample_names.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "table/categories.hpp"

namespace epitome::detail {
namespace {

std::function<std::string(Row)> cells_of(Column const& column) {
    return
        [cells = categories_of(column)](Row row) { return excerpt(cells.names[cells.codes[row]]); };
}

}  // namespace

ApartNames sample_names(NamedTable const& table, Selection const& selection) {
    ApartNames names;
    if (!selection.apart.empty()) {
        names.of_set = cells_of(column_of(table, selection.apart));
    }
    if (!selection.id.empty()) {
        names.of_row = cells_of(column_of(table, selection.id));
    } else if (auto const* const columns = std::get_if<Table>(&table.content)) {
        auto const ids = std::ranges::find_if(*columns, [](Column const& column) {
            return column.kind == Column::Kind::text && column.levels.size() == column.rows();
        });
        names.of_row = ids == columns->end() ? nullptr : cells_of(*ids);
    }
    return names;
}

}  // namespace epitome::detail
