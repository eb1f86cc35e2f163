#pragma once

#include <vector>

#include "epitome/table/encoding.hpp"

namespace epitome::detail {

/// What a selection asks of one column.
struct Role {
    bool is_feature = true;
    bool is_categorical = false;
    bool is_group = false;
    bool is_stratum = false;
    bool is_apart = false;
    bool frees_blanks = false;  ///< Of a group.
    bool is_target = false;
    bool is_id = false;
    bool is_order = false;
    bool is_named = false;  ///< As a feature, which it then is whatever it looks like.
    bool may_be_faulty = false;
    double weight = 1;

    /// Whether its distinct values count, beside whatever features it gives.
    [[nodiscard]] bool sorts_rows() const { return is_group || is_stratum || is_apart; }
    [[nodiscard]] bool needs_distinct_cells() const {
        return sorts_rows() || is_categorical || is_target;
    }
    [[nodiscard]] bool has_use() const {
        return is_feature || is_id || is_order || needs_distinct_cells();
    }
};

/// Per column of `table`, of which only the names count. Throws InputError at a name or weight
/// that does not fit.
[[nodiscard]] std::vector<Role> roles_of(Table const& table, Selection const& selection);

}  // namespace epitome::detail
