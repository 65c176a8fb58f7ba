// Everything that the page itself says, as [English, Korean].

const TEXT = {
  otherLanguage: ["한국어", "English"],
  stop: ["Stop the robot", "로봇 멈추기"],
  stopped: [
    "The robots were told to stop. Staff will restart them.",
    "로봇에 정지 명령을 보냈어요. 직원이 다시 켜 드려요.",
  ],
  stopUnsent: [
    "No connection. Step away from the robot and tell a member of staff.",
    "연결이 끊겼어요. 로봇에서 물러나 직원에게 알려 주세요.",
  ],
  noRobots: [
    "This tablet reaches no robot. Please tell a member of staff.",
    "이 태블릿에 연결된 로봇이 없어요. 직원에게 알려 주세요.",
  ],
  staff: ["Call staff", "직원 부르기"],
  staffCalled: ["Staff called · Cancel", "직원 호출됨 · 취소"],
  end: ["End and erase", "끝내고 지우기"],
  endTitle: ["End your visit?", "관람을 끝낼까요?"],
  endBody: [
    "Either way, your conversation and your route are erased.",
    "어느 쪽을 골라도 대화와 동선은 지워져요.",
  ],
  endDiary: ["End and see my diary", "끝내고 일기 보기"],
  endErase: ["Erase everything", "모두 지우기"],
  carryOn: ["Keep going", "계속 관람하기"],
  erased: ["Your visit has been erased.", "관람 기록을 지웠어요."],
  erasing: ["Erasing your visit", "관람 기록을 지우고 있어요"],
  erasingBody: [
    "This finishes as soon as the tablet reconnects. You can hand it back.",
    "다시 연결되는 대로 삭제가 끝나요. 태블릿은 반납하셔도 돼요.",
  ],
  closed: ["Closed for today", "오늘 관람은 끝났어요"],
  closedBody: ["We hope to see you another day.", "다음에 또 만나요."],
  connecting: ["Connecting…", "연결하는 중…"],
  offline: [
    "Reconnecting… Your taps will be sent.",
    "다시 연결하는 중… 누른 내용은 연결되면 전달돼요.",
  ],
  stale: [
    "That was too late to send. Please try again.",
    "시간이 지나 전달하지 못했어요. 다시 해 주세요.",
  ],
  busy: ["One moment, please.", "잠시만 기다려 주세요."],
  refused: ["That did not work. Please try again.", "처리하지 못했어요. 다시 해 주세요."],
  close: ["Close", "닫기"],
  back: ["Back", "뒤로"],

  enrolTitle: ["Set up this tablet", "태블릿 등록"],
  enrolBody: [
    "Scan this tablet's QR code from Home Assistant, or type its code.",
    "Home Assistant에 표시된 이 태블릿의 QR 코드를 스캔하거나 코드를 입력하세요.",
  ],
  code: ["Code", "코드"],
  enrol: ["Enrol", "등록"],
  badCode: ["That code is wrong, used or expired.", "코드가 틀렸거나 이미 사용했거나 만료됐어요."],
  unreachable: ["Home Assistant cannot be reached.", "Home Assistant에 연결할 수 없어요."],

  privacy: ["Privacy", "개인정보 안내"],
  noticeTitle: ["Before we begin", "시작하기 전에"],
  cameraTitle: ["Cameras, but no faces", "카메라는 얼굴을 보지 않아요"],
  cameraBody: [
    "Cameras see where everyone stands, so that robots keep clear. If you agree, your position is linked to this visit. Nothing is recorded and no face is analysed.",
    "로봇이 안전거리를 지키도록 카메라가 사람의 위치를 확인해요. 동의하시면 내 위치를 이번 관람에 연결해요. 녹화나 얼굴 분석은 하지 않아요.",
  ],
  chatTitle: ["An AI answers you", "AI가 답해요"],
  chatBody: [
    "What you choose and type goes to an outside AI service, under its own terms. Please leave out names and contact details.",
    "고르거나 입력한 내용은 외부 AI 서비스로 전송되어 그 약관에 따라 처리돼요. 이름이나 연락처는 적지 마세요.",
  ],
  eyeTitle: ["Others may follow along", "진행 상황이 보일 수 있어요"],
  eyeBody: [
    "Staff and guests may see your zone and what the robots do, never what you type.",
    "직원과 초청 관람객이 내 구역과 로봇의 동작을 볼 수 있어요. 입력한 내용은 보이지 않아요.",
  ],
  eraseTitle: ["Erased when you leave", "끝나면 지워져요"],
  eraseBody: [
    "We keep only a short, anonymous diary, for 7 days. You can erase that too.",
    "짧은 익명 일기만 7일 동안 보관해요. 일기도 바로 지울 수 있어요.",
  ],
  agree: ["Agree and follow me", "동의하고 위치 연결하기"],
  agreePlain: ["Agree and continue", "동의하고 계속하기"],
  decline: ["Continue without tracking", "위치 연결 없이 계속하기"],
  themeTitle: ["What kind of day shall we have?", "어떤 하루를 보낼까요?"],
  moodTitle: ["How do you feel?", "지금 기분은 어때요?"],
  calm: ["Calm", "차분해요"],
  excited: ["Excited", "설레요"],
  tired: ["Tired", "피곤해요"],
  neutral: ["Just fine", "보통이에요"],
  start: ["Start the visit", "관람 시작하기"],

  route: ["Your journey", "나의 여정"],
  made: ["visited", "다녀옴"],
  conversation: ["Conversation", "대화"],
  options: ["Options", "선택지"],
  thinking: ["Thinking", "생각하는 중"],
  type: ["Say something…", "하고 싶은 말을 적어 보세요"],
  send: ["Send", "보내기"],
  mood: ["Mood: {mood}. Change", "기분: {mood}. 바꾸기"],
  whereTitle: ["Where are you?", "지금 어디에 계세요?"],
  pickZone: ["Pick a zone", "구역 고르기"],
  nextStop: ["Walk on to your next stop: {title}", "다음 장소로 걸어가요: {title}"],
  arrive: ["Next: {title}", "다음: {title}"],
  finish: ["Finish and see my diary", "마치고 일기 보기"],
  incident: ["Meanwhile", "그 시각"],
  dozingTitle: ["Still there?", "아직 계신가요?"],
  dozingBody: [
    "Your visit will end and be erased in a moment.",
    "잠시 후 관람이 끝나고 기록이 지워져요.",
  ],
  here: ["I'm here", "네, 있어요"],
  waiting: [
    "Stand on the welcome spot so that I can find you.",
    "제가 찾을 수 있게 시작 지점에 서 주세요.",
  ],
  ambiguous: [
    "I see several people. Take a big step forward, so I know which one is you.",
    "여러 분이 보여요. 태블릿을 든 분만 앞으로 크게 한 걸음 나와 주세요.",
  ],
  lost: [
    "I can't see you just now. Walk on, pick your zone, or tap Find me on the welcome spot.",
    "지금은 위치가 보이지 않아요. 조금 걷거나 구역을 골라 주세요. 시작 지점에서는 다시 찾기를 누르면 돼요.",
  ],
  findMe: ["Find me", "다시 찾기"],

  // Stands for {name} when a robot has only an id.
  unnamed: ["The robot", ""],
  robot_queued: ["A robot will join soon", "곧 로봇이 합류해요"],
  robot_here: ["{name} is ready for you", "{name} 로봇이 준비됐어요"],
  robot_stopped: ["{name} is stopped for now", "{name} 로봇이 잠시 멈춰 있어요"],
  robot_acting: ["{name} is busy for you", "{name} 로봇이 움직이고 있어요"],
  robot_goto: ["{name} is on its way", "{name} 로봇이 가고 있어요"],
  robot_follow: ["{name} is following you", "{name} 로봇이 따라가고 있어요"],
  robot_look_at: ["{name} is looking your way", "{name} 로봇이 바라보고 있어요"],
  robot_gesture: ["{name} is saying hello", "{name} 로봇이 인사하고 있어요"],
  robot_bring: ["{name} is fetching it", "{name} 로봇이 가져오고 있어요"],
  robot_waiting: [
    "{name} waits until it is safe to move",
    "{name} 로봇이 안전해질 때까지 기다려요",
  ],
  robot_person_near: [
    "{name} waits because someone is close",
    "{name} 로봇이 가까이에 사람이 있어 기다려요",
  ],
  robot_robot_near: [
    "{name} gives way to another robot",
    "{name} 로봇이 다른 로봇에게 길을 양보해요",
  ],
  robot_route_occupied: [
    "{name} waits for its path to clear",
    "{name} 로봇이 길이 비기를 기다려요",
  ],
  robot_blocked: ["{name} waits because something is in its way", "{name} 로봇의 앞이 막혀 있어요"],
  robot_visitor_lost: ["{name} cannot see you just now", "{name} 로봇이 위치를 찾고 있어요"],
  robot_gave_up: ["{name} could not get through this time", "{name} 로봇이 이번에는 가지 못했어요"],

  diaryTitle: ["Our diary", "동행 일기"],
  writing: ["Writing our diary", "일기를 쓰고 있어요"],
  takeHome: ["Take it home", "일기 가져가기"],
  takeHomeBody: [
    "Scan it with your phone. The code holds the text itself, so no connection is needed.",
    "휴대폰으로 스캔하세요. 코드 안에 글이 들어 있어 인터넷이 필요 없어요.",
  ],
  qr: ["QR code that holds the diary", "일기가 담긴 QR 코드"],
  byChat: ["Or send this code to our chat bot:", "챗봇에 이 코드를 보내도 돼요:"],
  done: ["Done", "완료"],

  live: ["Live from the floor", "현장 중계"],
  nobody: ["The story begins when a visit does.", "관람이 시작되면 이야기가 이어져요."],
  story_started: ["A visit begins.", "관람이 시작됐어요."],
  story_entered: ["The visitor arrives: {title}.", "관람객이 도착했어요: {title}"],
  story_incident: ["Meanwhile: {title}.", "그 시각: {title}"],
  story_ahead: [
    "The AI sees where they are heading and thinks ahead.",
    "AI가 향하는 곳을 보고 미리 생각해요.",
  ],
  story_deciding: [
    "The AI weighs the place, the mood and the robots.",
    "AI가 장소와 기분, 로봇 상태를 살펴요.",
  ],
  story_decided: ["The AI has decided.", "AI가 결정했어요."],
  story_fallback: ["The playbook takes this step.", "이번에는 플레이북이 진행해요."],
  story_chose: ["The visitor makes a choice.", "관람객이 하나를 골랐어요."],
  story_wrote: ["The visitor writes to the companion.", "관람객이 말을 건넸어요."],
  story_robot: [
    "{name} gets a command, and the safety gate agrees.",
    "{name} 로봇의 명령이 안전 게이트를 통과했어요.",
  ],
  story_goto: [
    "{name} is asked to walk over, and the safety gate agrees.",
    "{name} 로봇의 이동 명령이 안전 게이트를 통과했어요.",
  ],
  story_follow: [
    "{name} is asked to follow at a safe distance.",
    "{name} 로봇에게 안전거리를 두고 따라가라고 했어요.",
  ],
  story_look_at: ["{name} is asked to turn and look.", "{name} 로봇에게 바라보라고 했어요."],
  story_bring: ["{name} is asked to fetch something.", "{name} 로봇에게 물건을 가져오라고 했어요."],
};

export const language = () => document.documentElement.lang;
export const known = (key) => key in TEXT;

/** Pick from the `{en, ko}` that Home Assistant sends. */
export const say = (words) => words[language()];

export function t(key, values = {}, code = language()) {
  return TEXT[key][code === "ko" ? 1 : 0].replace(/\{(\w+)\}/g, (_, name) => values[name]).trim();
}
