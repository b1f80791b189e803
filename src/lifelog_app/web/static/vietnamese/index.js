// The interface's phrases in Vietnamese, by their English. Each file is a JSON object, for one part of the app.
import common from "./common.js";
import people from "./people.js";
import reading from "./reading.js";
import setup from "./setup.js";
import time from "./time.js";

export default { ...common, ...people, ...reading, ...setup, ...time };
