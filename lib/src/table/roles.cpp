#include "table/roles.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/text.hpp"
#include "table/categories.hpp"

namespace epitome::detail {
namespace {

/// Keeps squared distances well inside a float's range.
constexpr double largest_weight = 1e6;

/// The columns of a list that is divided by commas. A single name may hold commas too.
std::vector<std::size_t> columns_in(Table const& table, std::string const& names) {
    if (names.empty()) {
        return {};
    }
    if (names.find(',') == std::string::npos || !columns_called(table, names).empty()) {
        return {find_column(table, names)};
    }
    std::vector<std::string> pieces(1);
    for (char const letter : names) {
        if (letter == ',') {
            pieces.emplace_back();
        } else {
            pieces.back() += letter;
        }
    }
    return find_listed_columns(table, pieces);
}

}  // namespace

std::vector<Role> roles_of(Table const& table, Selection const& selection) {
    std::vector<Role> roles(table.size(), {.is_feature = selection.columns.empty(),
                                           .may_be_faulty = selection.skips_faulty_columns});
    auto const mark = [&](std::span<std::string const> names, bool Role::*flag, bool value) {
        for (auto const j : find_listed_columns(table, names)) {
            roles[j].*flag = value;
        }
    };
    for (auto const j : columns_in(table, selection.group)) {
        roles[j] = {
            .is_feature = false, .is_group = true, .frees_blanks = selection.frees_blank_groups};
    }
    for (auto const j : columns_in(table, selection.stratify)) {
        roles[j].is_stratum = true;
    }
    mark(selection.columns, &Role::is_feature, true);
    mark(selection.columns, &Role::is_named, true);
    if (!selection.order.empty()) {
        roles[find_column(table, selection.order)].is_order = true;
    }
    mark(selection.ignore, &Role::is_feature, false);
    if (!selection.id.empty()) {
        auto& role = roles[find_column(table, selection.id)];
        role.is_feature = false;
        role.is_id = true;
    }
    if (!selection.apart.empty()) {
        auto& role = roles[find_column(table, selection.apart)];
        if (role.is_group) {
            throw InputError("one column cannot be both " + mention("group") +
                             ", which keeps rows together, and " + mention("apart"));
        }
        role.is_feature = false;
        role.is_apart = true;
    }
    mark(selection.target, &Role::is_feature, false);
    mark(selection.target, &Role::is_target, true);
    mark(selection.categorical, &Role::is_categorical, true);
    for (auto const& [name, weight] : selection.weights) {
        if (!(weight >= 0 && weight <= largest_weight)) {
            throw InputError(fmt::format("the weight of column {} must be from 0 to {}, not {}",
                                         excerpt(name), largest_weight, weight));
        }
        for (auto const j : find_columns(table, name)) {
            roles[j].weight = weight;
            roles[j].is_named = true;
            roles[j].is_feature = roles[j].is_feature && weight > 0;
        }
    }
    return roles;
}

}  // namespace epitome::detail

std::vector<epitome::CellOptions> epitome::cell_options_for(Table const& table,
                                                            Selection const& selection,
                                                            CellOptions const& usual) {
    std::vector<CellOptions> options(table.size(), usual);
    for (auto const& name : {selection.group, selection.apart}) {
        for (auto const j : detail::columns_in(table, name)) {
            options[j].keeps_spellings = true;
        }
    }
    if (!selection.id.empty()) {
        options[find_column(table, selection.id)].stays_text = true;
    }
    return options;
}
