/// A complete search among the optimal orders, for a model whose anchor is one of them.
///
/// By the loads of a `CycleBound`, an order costs the bound plus penalties: the size of its reduced
/// cost for each variable at its dearer value, and its load for each true literal of a clause after
/// the first. An optimum can afford only the little by which the bound is short. That settles most
/// variables at once, and the rest follow each other closely. So the search starts from the anchor,
/// and branches only on what a change has broken.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "ranking/kemeny/cycle_bound.hpp"

namespace epitome::detail {

class OtherOptima {
public:
    /// All three must outlive it.
    OtherOptima(OrderModel const& model, CycleBound const& bound, Work& work);

    /// Whether it is proved, before the work is spent, that no optimum gives the item at this place
    /// of the anchor another position.
    [[nodiscard]] bool is_fixed(std::size_t place);

private:
    enum class Truth : std::int8_t { no, yes, open };
    using Occurrence = std::pair<Literal, LoadedClause const*>;
    using Occurrences = std::span<Occurrence const>;

    [[nodiscard]] Truth truth_of(Literal literal) const;
    [[nodiscard]] Occurrences occurrences_of(Literal literal) const;
    void set_true(Literal literal);
    [[nodiscard]] bool propagate(std::size_t from);

    [[nodiscard]] bool has_optimum_with(Literal literal, std::size_t checked);
    [[nodiscard]] bool has_optimum(std::size_t checked);
    [[nodiscard]] std::optional<Literal> mending(Literal changed);
    [[nodiscard]] std::optional<Literal> cheapening();
    [[nodiscard]] std::optional<Literal> open_pair_of(std::size_t place) const;
    [[nodiscard]] bool note_if_optimal();

    OrderModel const& model_;
    CycleBound const& bound_;
    Work& work_;
    double room_;                 ///< The penalty that an optimum can afford.
    double penalty_ = 0;          ///< Of the variables that are set.
    std::vector<Truth> values_;   ///< Per variable. An open one counts as 0 in the end.
    std::vector<Literal> trail_;  ///< Those set true, in order.
    /// Sorted: each open literal, with a loaded clause that has it.
    std::vector<Occurrence> occurrences_;
    std::vector<LoadedClause const*> open_clauses_;
    std::vector<Literal> favoured_;  ///< Open variables whose reduced cost is negative.
    std::vector<bool> has_moved_;    ///< Per place, in some optimum found so far.
    std::optional<std::size_t> must_move_;
};

}  // namespace epitome::detail
