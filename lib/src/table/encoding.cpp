#include "epitome/table/encoding.hpp"

#include "table/table_encoder.hpp"

namespace epitome {
namespace {

EncodedTable encode_held(detail::HeldTable const& table, Selection const& selection,
                         std::vector<Message>& warnings) {
    EncodedTable encoded;
    table.locating(
        [&] { std::ignore = detail::TableEncoder(table, selection, warnings).held_rows(encoded); });
    return encoded;
}

EncodedTable encode_with_worded_warnings(detail::HeldTable const& table,
                                         Selection const& selection) {
    std::vector<Message> warnings;
    auto encoded = encode_held(table, selection, warnings);
    for (auto const& warning : warnings) {
        encoded.warnings.push_back(warning.worded());
    }
    return encoded;
}

}  // namespace

std::vector<LevelColumn> level_columns_of(EncodedTable const& table) {
    std::vector<LevelColumn> columns;
    for (std::size_t j = 0; j < table.features.size(); ++j) {
        if (table.features[j].kind == Feature::Kind::level_code) {
            columns.push_back({j, table.columns[table.features[j].column].weight});
        }
    }
    return columns;
}

EncodedTable encode(Table const& table, Selection const& selection) {
    return encode_with_worded_warnings({table, selection}, selection);
}

EncodedTable encode(RowStream const& stream, Selection const& selection) {
    return encode_with_worded_warnings({NamedTable{.content = stream}, selection}, selection);
}

EncodedTable encode(NamedTable const& table, Selection const& selection,
                    std::vector<Message>& warnings) {
    warnings.insert(warnings.end(), table.warnings.begin(), table.warnings.end());
    return encode_held({table, selection}, selection, warnings);
}

}  // namespace epitome
