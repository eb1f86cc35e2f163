#include "split/methods/refined/swap_search.hpp"

#include <algorithm>
#include <limits>

#include "geometry/vectors.hpp"
#include "split/methods/refined/swap_kernels.hpp"

namespace epitome::detail {

void SwapSearch::start(Block& block, std::span<float const> weights) {
    block_ = &block;
    std::size_t const parts = block.parts.size();
    fields_.set_to_zeros(parts, block.size());
    outside_.set_to_zeros(parts, block.size());
    members_.assign(parts, 0);
    for (std::size_t i = 0; i < block.size(); ++i) {
        add_scaled(fields_[block.labels[i]], -1, block.distances[i]);
        ++members_[block.labels[i]];
    }
    AlignedVector<float> total(fields_.stride());
    for (std::size_t j = 0; j < parts; ++j) {
        add_scaled(total, 1, fields_[j]);
    }
    for (std::size_t j = 0; j < parts; ++j) {
        add_scaled(fields_[j], -static_cast<float>(members_[j]) / static_cast<float>(block.size()),
                   total);
    }
    largest_ = static_cast<Part>(std::ranges::max_element(members_) - members_.begin());
    own_fields_.assign(fields_.stride(), 0);
    weights_.assign(padded(parts), 0);
    gains_.assign(padded(parts), 0);
    stiffnesses_.assign(padded(parts), 0);
    set_weights(weights);
}

void SwapSearch::set_weights(std::span<float const> weights) {
    std::ranges::copy(weights, weights_.begin());
    renew_own_fields();
}

void SwapSearch::add_fields(PaddedMatrix const& fields) {
    for (std::size_t j = 0; j < members_.size(); ++j) {
        add_scaled(fields_[j], 1, fields[j]);
        add_scaled(outside_[j], 1, fields[j]);
    }
    renew_own_fields();
}

void SwapSearch::renew_own_fields() {
    for (std::size_t i = 0; i < block_->size(); ++i) {
        own_fields_[i] = weights_[block_->labels[i]] * fields_[block_->labels[i]][i];
    }
}

std::size_t SwapSearch::sweep(float heat) {
    // Every swap has a unit outside the largest part, so that part need make no offers.
    offerers_.resize(block_->size());
    std::size_t count = 0;
    for (std::size_t a = 0; a < block_->size(); ++a) {
        offerers_[count] = a;
        count += block_->classes[a] != Block::immovable && block_->labels[a] != largest_ ? 1 : 0;
    }
    std::size_t swaps = 0;
    for (std::size_t i = 0; i < count; ++i) {
        swaps += offer(offerers_[i], offerers_[std::min(i + 1, count - 1)], 1 - heat) ? 1 : 0;
    }
    return swaps;
}

bool SwapSearch::offer(std::size_t a, std::size_t upcoming, float stiffness) {
    auto& labels = block_->labels;
    Part const from = labels[a];
    for (std::size_t j = 0; j < members_.size(); ++j) {
        gains_[j] = weights_[j] * fields_[j][a] - own_fields_[a];
        stiffnesses_[j] = stiffness * (weights_[j] + weights_[from]);
    }
    gains_[from] = std::numeric_limits<float>::infinity();
    SwapArrays const arrays = {labels.size(), labels.data(), block_->classes.data(),
                               own_fields_.data()};
    std::size_t const b =
        best_partner(arrays, {block_->classes[a], weights_[from], fields_[from].data(),
                              block_->distances[a].data(), members_.size(), gains_.data(),
                              stiffnesses_.data(), block_->distances[upcoming].data()});
    if (b == arrays.size) {
        return false;
    }
    Part const to = labels[b];
    std::swap(labels[a], labels[b]);
    shift_fields(arrays, {from, weights_[from], fields_[from].data(), block_->distances[a].data()},
                 {to, weights_[to], fields_[to].data(), block_->distances[b].data()});
    return true;
}

// The energy is a square, (earlier + this block)², so the field of the earlier blocks counts twice.
// `fields_` holds it once already.
std::vector<double> SwapSearch::energies() const {
    std::vector<double> sums(members_.size());
    AlignedVector<float> ones(fields_.stride());
    std::fill_n(ones.begin(), block_->size(), 1.0F);
    for (std::size_t i = 0; i < block_->size(); ++i) {
        Part const j = block_->labels[i];
        sums[j] += fields_[j][i] + outside_[j][i];
    }
    for (std::size_t j = 0; j < sums.size(); ++j) {
        double const share = static_cast<double>(members_[j]) / static_cast<double>(block_->size());
        sums[j] -= share * (dot(fields_[j], ones) + dot(outside_[j], ones));
    }
    return sums;
}

}  // namespace epitome::detail
