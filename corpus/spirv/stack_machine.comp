#version 450
// A switch in a loop, with fall-through, continue and return, over a private array.
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) readonly buffer Code { uint code[12]; };
layout(set = 0, binding = 1) buffer Result { int result; uint executed; };
int stack[4] = int[](1, 2, 3, 4);
uint top = 3u;

int pop() { top = (top - 1u) & 3u; return stack[(top + 1u) & 3u]; }
void push(int value) { top = (top + 1u) & 3u; stack[top] = value; }

void main()
{
    for (executed = 0u; executed < 12u; executed++) {
        uint word = code[executed];
        switch (word % 9u) {
        case 0u: continue;
        case 1u: push(int(word) >> 4); break;
        case 2u: push(-pop());
        case 3u: push(pop() + pop()); break;
        case 4u: case 5u: push(pop() * (pop() | 1)); break;
        case 6u:
            if (pop() == 7) {
                result = -1;
                return;
            }
            break;
        default: push(max(pop(), int(word)));
        }
    }
    result = pop();
}
