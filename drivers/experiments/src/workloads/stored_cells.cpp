#include "workloads/stored_cells.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <variant>

#include "hdf5/tables.hpp"
#include "settings/option_keys.hpp"
#include "sharing/meeting.hpp"
#include "sharing/packing.hpp"

namespace epitome::experiments {
namespace {

enum class CellForm : std::uint8_t { columns, floats, doubles };

auto cells_of(Column& column) {
    return std::tie(column.name, column.kind, column.numbers, column.codes, column.levels);
}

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

NamedTable table_of(Settings const& instance, Selection const& selection) {
    return hdf5::read_table(one_path(instance, "files").string(),
                            request_from<io::ReadOptions>(instance), selection);
}

std::vector<double> outcomes_in(NamedTable const& table, Settings const& instance) {
    auto outcome = column_of(table, instance.text("outcome"));
    if (outcome.kind != Column::Kind::number ||
        !std::ranges::all_of(outcome.numbers, [](double y) { return std::isfinite(y); })) {
        instance.reject("outcome", "the outcome must be a number in every row");
    }
    return std::move(outcome.numbers);
}

void store_cells(NamedTable table, std::string& bytes) {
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
    auto& columns = std::get<Table>(table.content);
    bytes.reserve(bytes.size() + (table.rows() + 16) * columns.size() * sizeof(double));
    for (Column& column : columns) {
        std::apply([&](auto&... field) { (detail::pack(field, bytes), ...); }, cells_of(column));
        column = {};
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
        std::apply([&](auto&... field) { (detail::unpack(bytes, field), ...); },
                   cells_of(table.emplace_back()));
    }
    return {.content = std::move(table)};
}

}  // namespace epitome::experiments
