#include "workloads/stored_cells.hpp"

#include <algorithm>
#include <cmath>

#include "sharing/meeting.hpp"
#include "sharing/packing.hpp"

namespace epitome::experiments {
namespace {

enum class CellForm : std::uint8_t { columns, floats, doubles };

template <class Visit>
void for_each_number(RowStream const& matrix, Visit const& visit) {
    std::size_t const block = 1 + (std::size_t{1} << 16) / matrix.columns;
    std::vector<double> values;
    for (std::size_t first = 0; first < matrix.rows; first += block) {
        values.resize(std::min(block, matrix.rows - first) * matrix.columns);
        matrix.read(first, values);
        std::ranges::for_each(values, visit);
    }
}

template <class Number>
void store_matrix(RowStream const& matrix, CellForm form, std::string& bytes) {
    detail::pack(form, bytes);
    detail::pack(matrix.columns, bytes);
    bytes.reserve(bytes.size() + matrix.rows * matrix.columns * sizeof(Number));
    for_each_number(matrix, [&](Number value) { detail::pack(value, bytes); });
}

template <class Number>
RowStream stored_matrix(std::string_view bytes) {
    std::size_t columns = 0;
    detail::unpack(bytes, columns);
    auto const read = [=](std::size_t first, std::span<double> values) {
        for (std::size_t i = 0; i < values.size(); ++i) {
            values[i] = detail::note_at<Number>(&bytes[(first * columns + i) * sizeof(Number)]);
        }
    };
    return {bytes.size() / sizeof(Number) / columns, columns, read};
}

}  // namespace

void store_cells(NamedTable const& table, std::string& bytes) {
    if (auto const* const matrix = std::get_if<RowStream>(&table.content)) {
        bool are_floats = true;
        for_each_number(*matrix, [&](double value) {
            are_floats = are_floats && (static_cast<float>(value) == value || std::isnan(value));
        });
        return are_floats ? store_matrix<float>(*matrix, CellForm::floats, bytes)
                          : store_matrix<double>(*matrix, CellForm::doubles, bytes);
    }
    auto const form = CellForm::columns;
    detail::pack(form, bytes);
    for (Column const& column : std::get<Table>(table.content)) {
        detail::pack(column.name, bytes);
        detail::pack(column.kind, bytes);
        detail::pack(column.numbers, bytes);
        detail::pack(column.codes, bytes);
        detail::pack(column.levels, bytes);
    }
}

NamedTable stored_cells(std::string_view bytes) {
    CellForm form{};
    detail::unpack(bytes, form);
    if (form != CellForm::columns) {
        return {.content = form == CellForm::floats ? stored_matrix<float>(bytes)
                                                    : stored_matrix<double>(bytes)};
    }
    Table table;
    while (!bytes.empty()) {
        Column& column = table.emplace_back();
        detail::unpack(bytes, column.name);
        detail::unpack(bytes, column.kind);
        detail::unpack(bytes, column.numbers);
        detail::unpack(bytes, column.codes);
        detail::unpack(bytes, column.levels);
    }
    return {.content = std::move(table)};
}

}  // namespace epitome::experiments
