/// Swaps of a block's units that lower the parts' energy distances to the whole.
///
/// The search keeps the gradient of each part's energy, which is called the part's field: h_j(x) is
/// how much unit x adds to the energy of part j. With D the distance matrix, swapping unit a of
/// part A with unit b of part B changes A's energy by twice h_A(b) - h_A(a) + D(a, b), and B's
/// likewise. So finding a unit's best partner takes one scan, and a swap updates two fields from
/// two rows of D.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "split/methods/refined/block.hpp"

namespace epitome::detail {

class SwapSearch {
public:
    /// Starts from the measured block's labels, which it goes on to change.
    void start(Block& block, std::span<float const> weights);

    /// The objective is the sum of the block's parts' energies times these.
    void set_weights(std::span<float const> weights);

    /// Adds fields that come from outside the block.
    void add_fields(PaddedMatrix const& fields);

    /// Offers each unit one swap, and returns the number made. At a `heat` of 0 each swap lowers
    /// the objective. Heat is the share by which D(a, b) is discounted, which lets the search
    /// climb by amounts that suit dense and sparse regions alike.
    std::size_t sweep(float heat);

    /// What the block adds to the energy of each of its parts.
    [[nodiscard]] std::vector<double> energies() const;

private:
    void renew_own_fields();
    bool offer(std::size_t a, std::size_t upcoming, float stiffness);

    Block* block_ = nullptr;
    std::vector<std::size_t> members_;
    Part largest_ = 0;
    std::vector<std::size_t> offerers_;
    PaddedMatrix fields_;
    PaddedMatrix outside_;
    AlignedVector<float> own_fields_;
    AlignedVector<float> weights_;
    AlignedVector<float> gains_;
    AlignedVector<float> stiffnesses_;
};

}  // namespace epitome::detail
