/// Keeps a command from replacing what it reads, or what its user has written into an output.
///
/// Readers call `note_input`, and `check_output` calls `claim_output`. Whichever comes second for
/// one file throws InputError, so a command needs no list of its files. Links, other spellings of a
/// path, and redirected standard streams count as the files that they lead to.
#pragma once

#include <filesystem>
#include <span>
#include <string>

namespace epitome::io {

/// Turns the guard on for the rest of the process. A program that is one command calls it. In an
/// interpreter it stays off, as one call's input may there be a later call's output.
void guard_files();

/// "-" is standard input.
void note_input(std::filesystem::path const& input);

/// Also throws if another output has claimed the file.
void claim_output(std::filesystem::path const& output);

/// Throws InputError if the file has been read.
void refuse_to_replace_input(std::filesystem::path const& output);

/// While one lives, what this thread reads is no input. It is for a look at an earlier output.
class Peek {
public:
    Peek();
    Peek(Peek const&) = delete;
    Peek& operator=(Peek const&) = delete;
    ~Peek();
};

/// For a table that users add to. Throws InputError if `output` is a text table that has all these
/// headings already, and further ones. Those that are `kept_elsewhere` do not count.
void check_added_columns(std::filesystem::path const& output, std::span<std::string const> headings,
                         std::span<std::string const> kept_elsewhere = {});

}  // namespace epitome::io
