/// What a reader has noticed, in a form that adds up over pieces, files and ranks.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "epitome/core/message.hpp"

namespace epitome::io {

struct Remark {
    Message text;
    bool is_note = false;   ///< For the summary. Otherwise it is a warning.
    std::size_t count = 0;  ///< Of the rows that it is about, if they are counted.
    Location first = {};    ///< Of those rows.
};

/// Appends them as notes and warnings. Those with one text and file become one.
void spell_out(std::span<Remark const> remarks, std::vector<std::string>& notes,
               std::vector<Message>& warnings);

}  // namespace epitome::io
