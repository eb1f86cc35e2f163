#include "streaming.hpp"

#include <cstdlib>

#include "console.hpp"
#include "io/scratch_file.hpp"

namespace epitome::cli {

io::Path StreamingArguments::scratch_folder() const {
    char const* const usual = std::getenv("TMPDIR");
    return !scratch.empty() ? scratch : io::Path(usual != nullptr && *usual != 0 ? usual : "/tmp");
}

Streaming StreamingArguments::streaming(parallel::MpiTeam const& team) const {
    return {team.team(), memory,
            [folder = scratch_folder()] { return std::make_unique<io::ScratchFile>(folder); }};
}

bool is_pipe(io::Path const& file) {
    std::error_code ignored;
    return file == "-" || is_other(file, ignored) || file.native().starts_with("/dev/fd/");
}

void take_remarks(Team const& team, io::TableFile const& file, TableReport& table,
                  std::vector<Message>& warnings) {
    auto list = Json::array();
    for (auto const& [text, is_note, count, first] : file.remarks()) {
        list.push_back({text.worded(), is_note, count, first.file, first.line});
    }
    std::vector<std::string> letters(team.size);
    Json::to_cbor(list, letters.front());
    std::vector<io::Remark> all;
    for (auto const& letter : team.exchange(std::move(letters))) {
        for (auto const& entry : letter.empty() ? Json::array() : Json::from_cbor(letter)) {
            all.push_back({entry[0].get<std::string>(), entry[1], entry[2], {entry[3], entry[4]}});
        }
    }
    std::vector<Message> of_readers;
    io::spell_out(all, table.notes, of_readers);
    warnings.insert(warnings.begin(), of_readers.begin(), of_readers.end());
}

std::uint64_t common_seed(parallel::MpiTeam const& team, std::uint64_t own) {
    auto seed = std::to_string(own);
    team.broadcast(seed);
    return std::stoull(seed);
}

}  // namespace epitome::cli
