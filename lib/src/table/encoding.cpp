#include "epitome/table/encoding.hpp"

#include <algorithm>
#include <functional>
#include <map>

#include <fmt/format.h>

#include "core/text.hpp"
#include "table/cosine.hpp"
#include "table/encoding_plan.hpp"
#include "table/strata.hpp"

namespace epitome {
namespace {

using detail::ColumnEncoder;
using detail::Role;
using detail::Slice;

using Visitor = std::function<void(std::size_t column, Slice)>;

/// Shows a visitor every column of one block of rows, then of the next, to the table's end.
using Pass = std::function<void(Visitor const&)>;

/// About a megabyte of doubles, but not so few rows that wide tables are read cell by cell.
std::size_t rows_per_block(std::size_t columns) {
    constexpr std::size_t usual_cells = std::size_t{1} << 17;
    constexpr std::size_t most_cells = std::size_t{1} << 22;
    return std::max(usual_cells / columns, std::min<std::size_t>(256, most_cells / columns));
}

void check_column(Column const& column, std::size_t rows) {
    if (column.rows() != rows || (!column.codes.empty() && column.codes.size() != rows)) {
        throw InputError(fmt::format("column {} does not have the {} rows of the first",
                                     excerpt(column.name), rows));
    }
    auto const is_valid = [&](std::int32_t code) {
        return code >= Column::missing_code && code < std::ssize(column.levels);
    };
    if (!std::ranges::all_of(column.codes, is_valid)) {
        throw InputError(fmt::format("column {} has a code without a level", excerpt(column.name)));
    }
}

/// For each row, the rank of its pair of codes among the distinct pairs.
std::vector<std::int32_t> combinations_of(std::span<std::int32_t const> first,
                                          std::span<std::int32_t const> second) {
    std::map<std::pair<std::int32_t, std::int32_t>, std::int32_t> ranks;
    for (std::size_t row = 0; row < first.size(); ++row) {
        ranks.try_emplace({first[row], second[row]});
    }
    std::int32_t next = 0;
    for (auto& [pair, rank] : ranks) {
        rank = next++;
    }
    std::vector<std::int32_t> codes(first.size());
    for (std::size_t row = 0; row < first.size(); ++row) {
        codes[row] = ranks[{first[row], second[row]}];
    }
    return codes;
}

/// Gives the rows their strata or groups, if the column has such a role.
void take_codes(ColumnEncoder const& encoder, Column const& column, Role const& role,
                EncodedTable& encoded, std::vector<Message>& warnings) {
    if (role.is_stratum) {
        auto strata = strata_of(column);
        encoded.strata = encoded.strata.empty() ? std::move(strata.codes)
                                                : combinations_of(encoded.strata, strata.codes);
        if (strata.warning) {
            warnings.push_back(*std::move(strata.warning));
        }
    }
    if (role.is_group) {
        encoded.groups = role.frees_blanks ? codes_with_free_blanks(encoder.categories())
                                           : encoder.categories().codes;
    }
}

EncodedTable encode_columns(Table const& table, std::span<Role const> roles, std::size_t rows,
                            Pass const& pass, Selection const& selection,
                            std::vector<Message>& warnings) {
    std::vector<ColumnEncoder> encoders;
    encoders.reserve(table.size());
    for (std::size_t j = 0; j < table.size(); ++j) {
        encoders.emplace_back(table[j], j, roles[j], rows);
    }
    pass([&](std::size_t j, Slice slice) { encoders[j].survey(slice); });
    pass([&](std::size_t j, Slice slice) { encoders[j].accumulate(slice); });

    EncodedTable encoded;
    auto const starts =
        detail::plan_encoding(encoders, table, roles, rows, selection, encoded, warnings);
    for (std::size_t j = 0; j < table.size(); ++j) {
        take_codes(encoders[j], table[j], roles[j], encoded, warnings);
    }
    encoded.points = Matrix<float>(rows, encoded.features.size());
    pass([&](std::size_t j, Slice slice) { encoders[j].write(slice, encoded.points, starts[j]); });
    if (selection.uses_cosine && !encoded.features.empty()) {
        detail::CosineEncoder cosine(encoded, starts);
        pass([&](std::size_t j, Slice slice) { cosine.restore(j, slice); });
        cosine.finish();
    }
    return encoded;
}

EncodedTable encode_content(Table const& table, Selection const& selection,
                            std::vector<Message>& warnings) {
    auto const rows = table.empty() ? 0 : table.front().rows();
    detail::check_table_size(rows, table.size());
    for (auto const& column : table) {
        check_column(column, rows);
    }
    auto const pass = [&](Visitor const& visit) {
        auto const block = rows_per_block(table.size());
        for (std::size_t first = 0; first < rows; first += block) {
            for (std::size_t j = 0; j < table.size(); ++j) {
                bool const is_text = table[j].kind == Column::Kind::text;
                visit(j, {is_text ? nullptr : &table[j].numbers[first], 1, first,
                          std::min(block, rows - first)});
            }
        }
    };
    return encode_columns(table, detail::roles_of(table, selection), rows, pass, selection,
                          warnings);
}

EncodedTable encode_content(RowStream const& stream, Selection const& selection,
                            std::vector<Message>& warnings) {
    detail::check_table_size(stream.rows, stream.columns);
    auto const block = std::min(rows_per_block(stream.columns), stream.rows);
    std::vector<double> values(block * stream.columns);
    auto const pass = [&](Visitor const& visit) {
        for (std::size_t first = 0; first < stream.rows; first += block) {
            auto const rows = std::min(block, stream.rows - first);
            stream.read(first, std::span(values).first(rows * stream.columns));
            for (std::size_t j = 0; j < stream.columns; ++j) {
                visit(j, {&values[j], stream.columns, first, rows});
            }
        }
    };

    Table table(stream.columns);
    for (std::size_t j = 0; j < table.size(); ++j) {
        table[j].name = std::to_string(j + 1);
    }
    auto const roles = detail::roles_of(table, selection);
    auto const needs_cells = [](Role const& role) {
        return role.is_categorical || role.sorts_rows();
    };
    if (std::ranges::any_of(roles, needs_cells)) {
        pass([&](std::size_t j, Slice slice) {
            for (std::size_t i = 0; needs_cells(roles[j]) && i < slice.rows; ++i) {
                table[j].numbers.push_back(slice[i]);
            }
        });
    }
    return encode_columns(table, roles, stream.rows, pass, selection, warnings);
}

template <class Content>
EncodedTable encode_with_worded_warnings(Content const& content, Selection const& selection) {
    std::vector<Message> warnings;
    auto encoded = encode_content(content, selection, warnings);
    for (auto const& warning : warnings) {
        encoded.warnings.push_back(warning.worded());
    }
    return encoded;
}

}  // namespace

EncodedTable encode(Table const& table, Selection const& selection) {
    return encode_with_worded_warnings(table, selection);
}

EncodedTable encode(RowStream const& stream, Selection const& selection) {
    return encode_with_worded_warnings(stream, selection);
}

EncodedTable encode(NamedTable const& table, Selection const& selection,
                    std::vector<Message>& warnings) {
    warnings.insert(warnings.end(), table.warnings.begin(), table.warnings.end());
    try {
        return std::visit(
            [&](auto const& content) { return encode_content(content, selection, warnings); },
            table.content);
    } catch (CellError const& error) {
        throw located(table, error);
    } catch (InputError const& error) {
        if (!error.location().file.empty()) {
            throw;
        }
        throw InputError({table.name}, error.message());
    }
}

}  // namespace epitome
