#pragma once

#include <algorithm>
#include <string>
#include <variant>

#include "epitome/table/named_table.hpp"

namespace epitome::detail {

/// `located`, without the advice to ignore the column or to make it a category, as neither suits an
/// outcome.
[[nodiscard]] inline InputError fault_of_outcome(NamedTable const& table, CellError const& fault) {
    auto const error = located(table, fault);
    auto pieces = error.message().pieces();
    auto const advice = std::ranges::find(pieces, true, [](Message::Piece const& piece) {
        auto const* const text = std::get_if<std::string>(&piece);
        return text != nullptr && *text == "give the column to ";
    });
    if (advice != pieces.end()) {
        auto& before = std::get<std::string>(*std::prev(advice));
        before.erase(before.rfind(", or "));
        pieces.erase(advice, advice + 4);  // With its two options and the "or" between them.
    }
    Message kept;
    for (auto& piece : pieces) {
        // The fault of a table whose rows were chosen is one text.
        if (auto* const text = std::get_if<std::string>(&piece)) {
            *text = text->substr(0, text->rfind(", or give the column to "));
        }
        kept += std::visit([](auto const& own) { return Message(own); }, piece);
    }
    return {error.location(), kept};
}

}  // namespace epitome::detail
