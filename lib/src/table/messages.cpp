#include <fmt/format.h>

#include "epitome/table/encoding.hpp"

namespace epitome {
namespace {

std::string describe_feature(ColumnReport const& column) {
    std::string text = column.kind == Column::Kind::date ? "date, as a number" : "number";
    if (column.kind == Column::Kind::text) {
        text = fmt::format("text, {} level{}", column.levels, column.levels == 1 ? "" : "s");
    }
    if (column.missing > 0) {
        text += fmt::format(", {} missing", column.missing);
    }
    if (column.weight != 1) {
        text += fmt::format(", weight {}", column.weight);
    }
    return text;
}

}  // namespace

std::string describe(ColumnReport const& column) {
    return description_of(column).worded();
}

Message description_of(ColumnReport const& column) {
    using Use = ColumnReport::Use;
    switch (column.use) {
        case Use::used:
            break;
        case Use::ignored:
            return "ignored";
        case Use::group:
            return fmt::format("{} groups; not a feature", column.levels);
        case Use::apart:
            return fmt::format("{} values to keep apart; not a feature", column.levels);
        case Use::target:
            return "the target; not a feature";
        case Use::empty:
            return "left out: all missing";
        case Use::constant:
            return "left out: constant";
        case Use::identifier:
            return fmt::format("left out: an ID or free text, {} distinct values", column.levels);
        case Use::many_levels:
            return fmt::format("left out: text of {} levels (", column.levels) +
                   mention("categorical") + " keeps it)";
        case Use::index:
            return "left out: an unnamed index";
        case Use::running_number:
            return "left out: a running number";
        case Use::faulty:
            return "left out: a cell cannot be read";
    }
    return describe_feature(column);
}

}  // namespace epitome
