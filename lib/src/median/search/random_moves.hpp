#pragma once

#include "epitome/core/random.hpp"
#include "epitome/median/correspondence.hpp"
#include "median/search/objective.hpp"

namespace epitome::detail {

/// Gives `source` the image `target`, which may be `unmatched`. Whoever had that target gets the
/// source's old image. `owners` is the inverse of `images`, and stays so.
void exchange_image(Correspondence& images, Correspondence& owners, Element source, Element target);

/// Gives a few random sources other images, most often those that they have in a random input.
void move_at_random(Correspondence& member, Objective const& objective, Random& random);

}  // namespace epitome::detail
