/* What fork_server.so and its client agree on. They talk in packets over the tool's standard input: a request holds
 * the command's words, each ended by a NUL, and the reply is the copy's wait status, an int. */
#ifndef SF_HELPERS_FORK_SERVER_H
#define SF_HELPERS_FORK_SERVER_H

/* The first word of the command. A process with another is a script's interpreter, and runs as usual. */
#define SF_FORK_PROGRAM "SHADEFRAY_FORK_PROGRAM"
/* The file at whose opening to fork. Where this is empty, it forks before main(). */
#define SF_FORK_FILE "SHADEFRAY_FORK_FILE"
/* Optional: a copy succeeds once it has closed this file, and fails once it has printed this text with puts(). */
#define SF_FORK_LAST_FILE "SHADEFRAY_FORK_LAST_FILE"
#define SF_FORK_LAST_TEXT "SHADEFRAY_FORK_LAST_TEXT"

enum { SF_FORK_LONGEST_REQUEST = 1 << 14, SF_FORK_MOST_WORDS = 512 };

#endif
